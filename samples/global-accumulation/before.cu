// Adds each column of a matrix to its running total.
__global__ void addColumns(const float* matrix, float* totals, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  for (int row = 0; row < rows; row++)
    totals[col] += matrix[row * cols + col];
}

void launch(const float* matrix, float* totals, int rows, int cols) {
  addColumns<<<(cols + 255) / 256, 256>>>(matrix, totals, rows, cols);
}
