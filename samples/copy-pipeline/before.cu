// Reverses each run of 128 values, and fetches the next run meanwhile.
#include <cuda_pipeline.h>

__global__ void mirror(const float* in, float* out, int runs) {
  __shared__ float stages[2][128];
  int t = threadIdx.x, stage = 0;
  if (blockIdx.x < runs) __pipeline_memcpy_async(&stages[0][t], &in[blockIdx.x * 128 + t], sizeof(float));
  __pipeline_commit();
  for (int run = blockIdx.x; run < runs; run += gridDim.x, stage ^= 1) {
    int next = run + gridDim.x;
    if (next < runs) __pipeline_memcpy_async(&stages[stage ^ 1][t], &in[next * 128 + t], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(2);
    __syncthreads();
    out[run * 128 + t] = stages[stage][127 - t];
    __syncthreads();
  }
}

void launch(const float* in, float* out, int runs) {
  mirror<<<512, 128>>>(in, out, runs);
}
