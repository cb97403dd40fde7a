// Every thread resets the counter for the next kernel.
__global__ void decay(float* heat, int* queueLength, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  *queueLength = 0;
  if (i < n) heat[i] *= 0.5f;
}

void cool(float* heat, int* queueLength, int n) { decay<<<(n + 127) / 128, 128>>>(heat, queueLength, n); }
