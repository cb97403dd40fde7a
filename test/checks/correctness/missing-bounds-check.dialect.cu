// args: --select missing-bounds-check,out-of-bounds
// Spellings that only nvcc knows.
#include <cooperative_groups.h>

// Of a piece, only the source size is read.
__global__ void tail(const float* in, float* out, int n) {
  __shared__ __align__(16) float tile[128];
  const int at = threadIdx.x * 4;
  const unsigned to = __cvta_generic_to_shared(tile + at);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + at), "r"(4 * min(4, n - at))); // quiet: missing-bounds-check, out-of-bounds
  asm volatile("cp.async.wait_all;");
  out[threadIdx.x] = tile[at];
}

__global__ void longTail(const float* in, float* out, int n) {
  __shared__ __align__(16) float tile[128];
  const int at = threadIdx.x * 4;
  const unsigned to = __cvta_generic_to_shared(tile + at);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + at), "r"(4 * min(4, n - at))); // expect: error missing-bounds-check
  asm volatile("cp.async.wait_all;");
  out[threadIdx.x] = tile[at];
}

// The predicate says to ignore the source.
#define COPY_UNLESS(to, from, skips) asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, p; }" ::"r"(to), "l"(from), "r"(int(skips)))

__global__ void ignoring(const float* in, float* out, int n) {
  __shared__ float tile[128];
  const unsigned to = __cvta_generic_to_shared(tile + threadIdx.x);
  COPY_UNLESS(to, in + threadIdx.x, threadIdx.x >= n); // quiet: missing-bounds-check, out-of-bounds
  COPY_UNLESS(to, in + threadIdx.x, threadIdx.x < n);  // expect: error missing-bounds-check
  asm volatile("cp.async.wait_all;");
  out[threadIdx.x] = tile[threadIdx.x];
}

// The launch counts clusters, and leaves the block out.
__global__ void __block_size__((32, 1, 1), (2, 1, 1)) inClusters(float* fits, float* half) {
  fits[blockIdx.x * blockDim.x + threadIdx.x] = 0; // quiet: missing-bounds-check, out-of-bounds
  half[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: error missing-bounds-check
}

__global__ void ranked(unsigned* out) { *out = cooperative_groups::this_cluster().num_blocks(); }

// nvcc checks the operands of only those asm statements that it emits.
template <bool IsUsed>
__device__ float fetch(const float* from) {
  float value = *from;
  if constexpr (IsUsed) asm("ld.global.f32 %0, [%5];" : "=f"(value) : "l"(from));
  return value;
}

__global__ void fetching(float* v) { v[threadIdx.x] = fetch<false>(v + threadIdx.x); } // quiet: missing-bounds-check, out-of-bounds

void run(float* out) {
  float *in, *small;
  cudaMalloc(&in, 126 * sizeof(float));
  cudaMalloc(&small, 64 * sizeof(float));
  tail<<<1, 32>>>(in, out, 126);
  longTail<<<1, 32>>>(in, out, 127);
  ignoring<<<1, 128>>>(in, out, 126);
  fetching<<<1, 64>>>(small);
}

void runClusters() {
  float *fits, *half;
  cudaMalloc(&fits, 128 * sizeof(float));
  cudaMalloc(&half, 64 * sizeof(float));
  inClusters<<<2>>>(fits, half);
}
