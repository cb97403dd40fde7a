// Adds x to y.
__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  const int threads = 128;
  add<<<(n + threads - 1) / threads, threads>>>(x, y, n);
}
