__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32][32];
  __shared__ float bs[32][32];
  int row = blockIdx.y * 32 + threadIdx.y;
  int col = blockIdx.x * 32 + threadIdx.x;
  float sum = 0.0f;
  for (int t = 0; t < n; t += 32) {
    as[threadIdx.y][threadIdx.x] = a[row * n + t + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[(t + threadIdx.y) * n + col];
    for (int k = 0; k < 32; ++k)
      sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
  }
  c[row * n + col] = sum;
}

void launch(const float* a, const float* b, float* c) { multiply<<<dim3(8, 8), dim3(32, 32)>>>(a, b, c, 256); }
