// The threads share the work, but one block keeps only one SM busy.
__global__ void add(const float* x, float* y, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<1, 256>>>(x, y, n);
}
