__global__ void transpose(const double* in, double* out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  // Halves on the way.
  const int from = row * cols + col, to = col * rows + row;
  out[to] = in[from] / 2;
}

void launch(const double* in, double* out, int rows, int cols) {
  transpose<<<dim3((rows + 15) / 16, (cols + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
}
