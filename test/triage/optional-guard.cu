// A caller whose size divides may skip the test.
__global__ void halve(float* x, int n, bool isRagged) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (!isRagged || i < n) x[i] *= 0.5f;
}

void run(float* x, int n, bool isRagged) { halve<<<(n + 127) / 128, 128>>>(x, n, isRagged); }
