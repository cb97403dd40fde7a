// Lanes lie side by side, but every turn of the loop still stores to c.
__global__ void multiply(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  c[row * cols + col] = 0;
  for (int k = 0; k < depth; k++)
    c[row * cols + col] += a[row * depth + k] * b[k * cols + col];
}

void launch(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  dim3 block(32, 32);
  dim3 grid((cols + 31) / 32, (rows + 31) / 32);
  multiply<<<grid, block>>>(a, b, c, rows, cols, depth);
}
