// Adds two n x n matrices that are stored row by row.
__global__ void add(const float* a, const float* b, float* sum, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) sum[row * n + col] = a[row * n + col] + b[row * n + col];
}

void launch(const float* a, const float* b, float* sum, int n) {
  dim3 block(32, 8);
  dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  add<<<grid, block>>>(a, b, sum, n);
}
