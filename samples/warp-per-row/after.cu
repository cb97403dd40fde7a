// Multiplies a matrix that is stored row by row with a vector.
__global__ void multiply(const float* matrix, const float* x, float* y, int rows, int cols) {
  // Each warp takes one row, and its lanes share the columns.
  int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int col = lane; col < cols; col += 32)
    sum += matrix[row * cols + col] * x[col];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, offset);
  if (lane == 0) y[row] = sum;
}

void launch(const float* matrix, const float* x, float* y, int rows, int cols) {
  multiply<<<((rows + 255) / 256) * 32, 256>>>(matrix, x, y, rows, cols);
}
