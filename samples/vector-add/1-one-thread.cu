// The CPU loop, moved to the GPU as it was.
__global__ void add(const float* x, float* y, int n) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<1, 1>>>(x, y, n);
}
