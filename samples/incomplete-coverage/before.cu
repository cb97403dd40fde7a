// Adds x to y.
__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<n / 256, 256>>>(x, y, n);
}
