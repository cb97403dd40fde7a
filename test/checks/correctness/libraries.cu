// CUB and libcu++ count as the intrinsics do.
// args: --select correctness
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda_pipeline.h>
using Reduce = cub::BlockReduce<float, 128>;

// CUB's scratch is reused with no barrier between.
__global__ void reusedScratch(const float* v, float* out) {
  __shared__ Reduce::TempStorage scratch;
  const float x = v[threadIdx.x];
  const float sum = Reduce(scratch).Sum(x);
  const float squares = Reduce(scratch).Sum(x * x); // expect: error data-race
  if (threadIdx.x == 0) *out = squares - sum * sum;
}
void runReusedScratch(const float* v, float* out) { reusedScratch<<<1, 128>>>(v, out); }

// A barrier frees the scratch, and shares the leader's result.
__global__ void freedScratch(const float* v, float* out) {
  __shared__ Reduce::TempStorage scratch;
  __shared__ float mean;
  const float x = v[threadIdx.x], sum = Reduce(scratch).Sum(x);
  if (threadIdx.x == 0) mean = sum / 128;
  __syncthreads();
  const float spread = Reduce(scratch).Sum((x - mean) * (x - mean)); // quiet: data-race
  if (threadIdx.x == 0) *out = spread;
}
void runFreedScratch(const float* v, float* out) { freedScratch<<<1, 128>>>(v, out); }

// Only thread 0 holds the result, and all store theirs.
__global__ void allStore(const float* v, float* out) {
  __shared__ Reduce::TempStorage scratch;
  *out = Reduce(scratch).Sum(v[threadIdx.x]); // expect: error data-race
}
void runAllStore(const float* v, float* out) { allStore<<<1, 128>>>(v, out); }

// The block is larger than the reduction was built for.
__global__ void largerBlock(const float* v, float* out) {
  __shared__ Reduce::TempStorage scratch;
  const float sum = Reduce(scratch).Sum(v[threadIdx.x]); // expect: error out-of-bounds
  if (threadIdx.x == 0) *out = sum;
}
void runLargerBlock(const float* v, float* out) { largerBlock<<<1, 512>>>(v, out); }

// A block reduction under a branch.
__global__ void reduceInBranch(float* v) {
  __shared__ Reduce::TempStorage scratch;
  float sum = 0;
  if (threadIdx.x < 96) sum = Reduce(scratch).Sum(v[threadIdx.x]); // expect: error divergent-barrier
  v[threadIdx.x] = sum;
}
void runReduceInBranch(float* v) { reduceInBranch<<<1, 128>>>(v); }

// A guarded load and a scan share a union, and compact a tile.
__global__ void compact(const int* in, int* out, int n) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  __shared__ union { Load::TempStorage load; Scan::TempStorage scan; } scratch;
  const int base = blockIdx.x * 128;
  int items[2], kept[2], at[2];
  Load(scratch.load).Load(in + base, items, n - base, 0); // quiet: missing-bounds-check, out-of-bounds
  __syncthreads();
  for (int k = 0; k < 2; ++k) kept[k] = items[k] & 1;
  Scan(scratch.scan).ExclusiveSum(kept, at);
  for (int k = 0; k < 2; ++k)
    if (kept[k]) out[base + at[k]] = items[k]; // quiet: data-race
}
void runCompact(const int* in, int* out, int n) { compact<<<(n + 127) / 128, 64>>>(in, out, n); }

// Each warp has scratch of its own.
__global__ void warpSums(const float* v, float* out) {
  __shared__ cub::WarpReduce<float>::TempStorage scratch[2];
  const float sum = cub::WarpReduce<float>(scratch[threadIdx.x / 32]).Sum(v[threadIdx.x]); // quiet: data-race
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
}
void runWarpSums(const float* v, float* out) { warpSums<<<1, 64>>>(v, out); }

// Atomics as objects and as references.
__global__ void counted(cuda::atomic<int, cuda::thread_scope_device>* size, int* list, float* total) {
  list[(*size)++] = threadIdx.x; // quiet: data-race
  cuda::atomic_ref<float, cuda::thread_scope_device>(*total).fetch_add(1, cuda::memory_order_relaxed); // quiet: data-race
}
void runCounted(cuda::atomic<int, cuda::thread_scope_device>* size, int* list, float* total) {
  counted<<<4, 64>>>(size, list, total);
}

// A release store publishes the data to an acquire load.
__global__ void published(int* data, int* ready, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 0) {
    *data = 42;
    flag.store(1, cuda::memory_order_release);
  } else {
    while (flag.load(cuda::memory_order_acquire) != 1) {}
    *out = *data; // quiet: data-race
  }
}
void runPublished(int* data, int* ready, int* out) { published<<<2, 1>>>(data, ready, out); }

// A barrier object, split into its arrival and its wait.
__global__ void splitBarrier(float* v) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ float s[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  s[threadIdx.x] = v[threadIdx.x];
  auto token = barrier.arrive();
  barrier.wait(static_cast<decltype(token)&&>(token));
  v[threadIdx.x] = s[63 - threadIdx.x]; // quiet: data-race
}
void runSplitBarrier(float* v) { splitBarrier<<<1, 64>>>(v); }

// A barrier object is passed before the write, not after it.
__global__ void earlyBarrier(float* v) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ float s[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  barrier.arrive_and_wait();
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[63 - threadIdx.x]; // expect: error data-race
}
void runEarlyBarrier(float* v) { earlyBarrier<<<1, 64>>>(v); }
