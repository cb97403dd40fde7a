// threadIdx.x picks the row, so the lanes of a warp are a whole row apart. The sum lives in c.
__global__ void multiply(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  c[row * cols + col] = 0;
  for (int k = 0; k < depth; k++)
    c[row * cols + col] += a[row * depth + k] * b[k * cols + col];
}

void launch(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  dim3 block(32, 32);
  dim3 grid((rows + 31) / 32, (cols + 31) / 32);
  multiply<<<grid, block>>>(a, b, c, rows, cols, depth);
}
