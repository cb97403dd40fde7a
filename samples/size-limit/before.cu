// Halves a table of rows of 256 values, one row to a block.
__global__ void halve(float* table) {
  table[size_t(blockIdx.y) * 256 + threadIdx.x] *= 0.5f;
}

void launch(float* table, int rows) {
  halve<<<dim3(1, rows), 256>>>(table);
}
