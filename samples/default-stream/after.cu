// Sums a device array in the stream that it is given.
__global__ void sum(const int* in, int* total, int n) {
  int value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    value += in[i];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

void sumIn(cudaStream_t stream, const int* in, int* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(int), stream);
  sum<<<1024, 256, 0, stream>>>(in, total, n);
}

void launch(const int* in, int* total, int n) {
  sumIn(cudaStreamPerThread, in, total, n);
}
