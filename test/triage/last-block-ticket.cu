// The block that finishes last adds up the others' sums. The counter's first value is not in sight.
__global__ void total(const float* in, float* sums, float* out, unsigned* finished, int* passes) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) sums[blockIdx.x] = in[blockIdx.x];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(finished, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1 && threadIdx.x == 0) {
    float sum = 0;
    for (unsigned block = 0; block < gridDim.x; ++block) sum += sums[block];
    *out = sum;
    ++*passes;
  }
}

void sum(const float* in, float* sums, float* out, unsigned* finished, int* passes) {
  total<<<200, 32>>>(in, sums, out, finished, passes);
}
