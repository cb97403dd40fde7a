// Sums an array: each thread adds its element to the total.
__global__ void sum(const int* in, int* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void launch(const int* in, int* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(int));
  sum<<<(n + 255) / 256, 256>>>(in, total, n);
}
