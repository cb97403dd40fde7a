// Adds x to y.
__global__ void add(const float* x, float* y) {
  int i = blockIdx.x;
  y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<n, 1>>>(x, y);
}
