// Counts the large elements: each thread adds its share to the total.
__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i] > 0.5f ? 1.0f : 0.0f);
}

void launch(const float* in, float* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  sum<<<(n + 255) / 256, 256>>>(in, total, n);
}
