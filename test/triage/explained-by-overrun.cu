// One fault instead of two: the count is in bytes, which is more than either the grid or the table holds.
__global__ void fillFromEnd(float* table, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) table[2 * i] = i;
}

int main() {
  float* table;
  const int bytes = 1024 * sizeof(float);
  cudaMalloc(&table, bytes);
  fillFromEnd<<<4, 256>>>(table, bytes);
}
