__global__ void sumColumns(const float* m, float* sum, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col < n)
#pragma unroll 4
    for (int row = 0; row < n; ++row)
      sum[col] = sum[col] + m[row * n + col];
}

void launch(const float* m, float* sum, int n) { sumColumns<<<(n + 255) / 256, 256>>>(m, sum, n); }
