// Sums a device array into a device variable.
__device__ int total;

__global__ void sum(const int* in, int n) {
  int value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    value += in[i];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, value);
}

int launch(const int* in, int n) {
  int result = 0;
  cudaMemcpyToSymbol(total, &result, sizeof(int));
  sum<<<1024, 256>>>(in, n);
  cudaMemcpyFromSymbol(&result, &total, sizeof(int));
  return result;
}
