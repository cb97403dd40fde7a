__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // Squares.
  float value = in[i];
  atomicAdd(&total[0], value * value);
}

void launch(const float* in, float* total, int n) { sum<<<(n + 255) / 256, 256>>>(in, total, n); }
