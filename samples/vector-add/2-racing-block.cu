// More threads, but every one of them still runs the whole loop.
__global__ void add(const float* x, float* y, int n) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

void launch(const float* x, float* y, int n) {
  add<<<1, 256>>>(x, y, n);
}
