// The sum stays in a register. A block still reads each value of a and b 32 times.
__global__ void multiply(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[row * depth + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}

void launch(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  dim3 block(32, 32);
  dim3 grid((cols + 31) / 32, (rows + 31) / 32);
  multiply<<<grid, block>>>(a, b, c, rows, cols, depth);
}
