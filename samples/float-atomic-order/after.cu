// Sums an array of floats. A second launch adds the blocks' parts in a fixed order.
__device__ float sumOverBlock(float value) {
  __shared__ float partial[256];
  partial[threadIdx.x] = value;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    __syncthreads();
  }
  return partial[0];
}

__global__ void sum(const float* in, float* parts, int n) {
  float value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    value += in[i];
  value = sumOverBlock(value);
  if (threadIdx.x == 0) parts[blockIdx.x] = value;
}

__device__ float blockSums[1024];

void launch(const float* in, float* total, int n) {
  float* parts;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&parts), blockSums);
  sum<<<1024, 256>>>(in, parts, n);
  sum<<<1, 256>>>(parts, total, 1024);
}
