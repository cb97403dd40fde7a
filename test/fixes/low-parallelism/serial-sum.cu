__global__ void sum(const float* x, float* total, int n) {
  float value = 0.0f;
  for (int i = 0; i < n; i++) value += x[i];
  *total = value;
}

void launch(const float* x, float* total, int n) { sum<<<1, 1>>>(x, total, n); }
