__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(int n) {
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  for (int i = 0; i < n; ++i) v[i] = 1.0f;
  n /= 2;
  scale<<<(n + 255) / 256, 256>>>(v, n);
}
