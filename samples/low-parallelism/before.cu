// Adds x to y.
__global__ void add(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<1, 256>>>(x, y, n);
}
