// Sums a device array in a stream of its own.
__global__ void sum(const int* in, int* total, int n) {
  int value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    value += in[i];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

int launch(const int* in, int n) {
  int *total, result;
  cudaMalloc(&total, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

  cudaMemsetAsync(total, 0, sizeof(int), stream);
  sum<<<256, 256, 0, stream>>>(in, total, n);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);

  cudaStreamDestroy(stream);
  cudaFree(total);
  return result;
}
