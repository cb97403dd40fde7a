// A grid-stride loop is right for a grid of any size.
__global__ void add(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<4096, 256>>>(x, y, n);
}
