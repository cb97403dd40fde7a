// Counts the large elements: each thread adds its share to the total.
__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float warpSum = 0;
  if (i < n) warpSum += in[i] > 0.5f ? 1.0f : 0.0f;
  for (int offset = 16; offset > 0; offset /= 2)
    warpSum += __shfl_down_sync(0xffffffff, warpSum, offset);
  if (threadIdx.x % 32 == 0 && warpSum != 0) atomicAdd(total, warpSum);
}

void launch(const float* in, float* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  sum<<<(n + 255) / 256, 256>>>(in, total, n);
}
