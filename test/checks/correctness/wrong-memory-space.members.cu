struct Table {
  int count;
  float* values;
};

template <int Id> __global__ void clear(const Table* table) {
  if constexpr (Id == 0) table->values[threadIdx.x] = 0; // expect: error wrong-memory-space "'host'"
  if constexpr (Id == 1) table->values[threadIdx.x] = 0; // quiet: wrong-memory-space
}
__global__ void count(const Table* table, int* out) { *out = table->count; } // quiet: wrong-memory-space

int main() {
  float host[32];
  const Table table{32, host};
  Table* onDevice;
  int* out;
  cudaMalloc(&onDevice, sizeof(Table));
  cudaMalloc(&out, sizeof(int));
  cudaMemcpy(onDevice, &table, sizeof(Table), cudaMemcpyHostToDevice);
  count<<<1, 1>>>(onDevice, out);
  clear<0><<<1, 32>>>(onDevice);

  float* values;
  cudaMalloc(&values, sizeof(host));
  cudaMemcpy(&onDevice->values, &values, sizeof(float*), cudaMemcpyHostToDevice);
  clear<1><<<1, 32>>>(onDevice);
}
