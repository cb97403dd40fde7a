// Multiplies a matrix that is stored row by row with a vector.
__global__ void multiply(const float* matrix, const float* x, float* y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int col = 0; col < cols; col++)
    sum += matrix[row * cols + col] * x[col];
  y[row] = sum;
}

void launch(const float* matrix, const float* x, float* y, int rows, int cols) {
  multiply<<<(rows + 255) / 256, 256>>>(matrix, x, y, rows, cols);
}
