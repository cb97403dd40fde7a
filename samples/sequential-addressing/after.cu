// Sums an array in a tree, whose working threads lie ever farther apart.
__global__ void sum(const int* in, int* total, int n) {
  __shared__ int partial[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

void launch(const int* in, int* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(int));
  sum<<<(n + 255) / 256, 256>>>(in, total, n);
}
