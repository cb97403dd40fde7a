__global__ void scale(float* m, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) m[row * cols + col] *= 2.0f;
}

void launch(float* m, int rows, int cols) {
  dim3 block(16, 32);
  dim3 grid((rows + block.x - 1) / block.x, (cols + block.y - 1) / block.y);
  scale<<<grid, block>>>(m, rows, cols);
}
