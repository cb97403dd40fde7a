// Adds x to y.
__global__ void add(const float* x, float* y, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<(n + 127) / 128, 128>>>(x, y, n);
}
