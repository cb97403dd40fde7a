// Halves a table of rows of 256 values, one row to a block.
__global__ void halve(float* table) {
  table[size_t(blockIdx.x) * 256 + threadIdx.x] *= 0.5f;
}

void launch(float* table, int rows) {
  halve<<<rows, 256>>>(table);
}
