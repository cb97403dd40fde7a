__device__ void addTo(float* totals, float value) {
  for (int k = 0; k < 4; ++k) totals[k] += value * k;
}

__global__ void sum(const float* v, float* totals, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) addTo(totals, v[i]);
}

void launch(const float* v, float* totals, int n) { sum<<<(n + 255) / 256, 256>>>(v, totals, n); }
