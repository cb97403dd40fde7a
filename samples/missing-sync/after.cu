// Sums a device array and returns the total through pinned memory.
__global__ void sum(const int* in, int* total, int n) {
  int value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    value += in[i];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

int launch(const int* in, int n) {
  int *total, *pinned;
  cudaMalloc(&total, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  cudaMemsetAsync(total, 0, sizeof(int), stream);
  sum<<<1024, 256, 0, stream>>>(in, total, n);
  cudaMemcpyAsync(pinned, total, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  int result = *pinned;

  cudaStreamDestroy(stream);
  cudaFreeHost(pinned);
  cudaFree(total);
  return result;
}
