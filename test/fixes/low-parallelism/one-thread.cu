__global__ void add(const float* x, float* y, int n) {
  for (int i = 0; i < n; i++) y[i] += x[i];
}

void launch(const float* x, float* y, int count) { add<<<1, 1>>>(x, y, count); }
