__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void launch(const float* in, float* total, int n, int threads) {
  sum<<<(n + threads - 1) / threads, threads>>>(in, total, n);
}
