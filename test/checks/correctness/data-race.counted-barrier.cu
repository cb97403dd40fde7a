// A grid barrier that is made of a counter, in a grid of which only some blocks are run.
constexpr int kBlocks = 64;

// The additions of one meeting sum to 2^31, so the counter's top bit flips when the last block arrives.
__device__ void meet(unsigned* counter) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    const unsigned before = atomicAdd(counter, blockIdx.x == 0 ? 0x80000000U - (kBlocks - 1) : 1);
    while (((before ^ *(volatile unsigned*)counter) & 0x80000000U) == 0) {
    }
    __threadfence();
  }
  __syncthreads();
}

__global__ void twoBuffers(float* sums, float* out, unsigned* counter) {
  for (int turn = 0; turn < 4; ++turn) {
    float* partial = sums + turn % 2 * kBlocks;
    if (threadIdx.x == 0) partial[blockIdx.x] = turn + blockIdx.x; // quiet: data-race
    meet(counter);
    out[blockIdx.x * kBlocks + threadIdx.x] += partial[threadIdx.x];
  }
}

__global__ void oneBuffer(float* sums, float* out, unsigned* counter) {
  for (int turn = 0; turn < 4; ++turn) {
    if (threadIdx.x == 0) sums[blockIdx.x] = turn + blockIdx.x; // expect: error data-race
    meet(counter);
    out[blockIdx.x * kBlocks + threadIdx.x] += sums[threadIdx.x];
  }
}

void launch(float* sums, float* out, unsigned* counter) {
  twoBuffers<<<kBlocks, kBlocks>>>(sums, out, counter);
  oneBuffer<<<kBlocks, kBlocks>>>(sums, out, counter);
}
