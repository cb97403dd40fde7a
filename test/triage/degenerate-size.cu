// The test of the count is defensive: no caller passes an empty list, so the blocks never clash in that branch.
__global__ void average(const float* in, float* means, int* emptyBlock, int count) {
  if (count <= 0) {
    *emptyBlock = blockIdx.x;
    return;
  }
  if (threadIdx.x < count) atomicAdd(&means[blockIdx.x], in[blockIdx.x * count + threadIdx.x] / count);
}

void run(const float* in, float* means, int* emptyBlock, int count) {
  average<<<4, 64>>>(in, means, emptyBlock, count);
}
