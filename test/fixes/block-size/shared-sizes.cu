__global__ void clear(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}

void launch(float* v, float* sums, int n) {
  const int threads = 20;
  const int blocks = (n - 1) / threads + 1;
  clear<<<blocks, threads>>>(v, n);
  cudaMemset(sums, 0, blocks * sizeof(float));
}
