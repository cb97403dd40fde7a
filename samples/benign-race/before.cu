// Finds the largest value. Most threads see that theirs is not it, and spare the atomic.
__global__ void largest(const int* in, int* most, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > *most) atomicMax(most, in[i]);
}

void launch(const int* in, int* most, int n) {
  cudaMemsetAsync(most, 0, sizeof(int));
  largest<<<(n + 255) / 256, 256>>>(in, most, n);
}
