// Cooperative groups count as the intrinsics do.
// args: --select correctness
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// A reduction over a group of any kind.
__device__ int groupSum(cg::thread_group group, int* scratch, int v) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half; half /= 2) {
    scratch[rank] = v;
    group.sync();
    if (rank < half) v += scratch[rank + half]; // quiet: data-race
    group.sync();
  }
  return v;
}
__global__ void anyGroup(int* v) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const int ofBlock = groupSum(block, scratch, v[threadIdx.x]);
  v[threadIdx.x] = groupSum(cg::tiled_partition(block, 16), scratch + threadIdx.x / 16 * 16, ofBlock);
}
void runAnyGroup(int* v) { anyGroup<<<1, 64>>>(v); }

// A tile's sync does not order other tiles.
__global__ void tileForBlock(float* v) {
  __shared__ float ofTile[4];
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const float sum = cg::reduce(tile, v[threadIdx.x], cg::plus<float>());
  if (tile.thread_rank() == 0) ofTile[tile.meta_group_rank()] = sum;
  tile.sync();
  v[threadIdx.x] = ofTile[0] + ofTile[3]; // expect: error data-race
}
void runTileForBlock(float* v) { tileForBlock<<<1, 128>>>(v); }

// Tiles of eight work on their own rows, and leave at different times.
__global__ void tilePerRow(const float* a, float* sums, int rows, int cols) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const int row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
  if (row >= rows) return;
  float sum = 0;
  for (int c = tile.thread_rank(); c < cols; c += tile.size()) sum += a[row * cols + c];
  for (int d = tile.size() / 2; d; d /= 2) sum += tile.shfl_down(sum, d); // quiet: warp-mask
  if (tile.thread_rank() == 0) sums[row] = sum;
}
void runTilePerRow(const float* a, float* sums, int rows, int cols) {
  tilePerRow<<<(rows + 7) / 8, 64>>>(a, sums, rows, cols);
}

// Every lane stores the result of a reduction, which is the same in all.
__global__ void allStore(const float* v, float* tops) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  tops[warp.meta_group_rank()] = cg::reduce(warp, v[threadIdx.x], cg::greater<float>()); // quiet: data-race
}
void runAllStore(const float* v, float* tops) { allStore<<<1, 64>>>(v, tops); }

// A tile's collective under a branch.
__global__ void tileInBranch(int* v) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int x = v[threadIdx.x];
  if (warp.thread_rank() < 20) x = warp.shfl(x, 0); // expect: error warp-mask
  v[threadIdx.x] = x;
}
void runTileInBranch(int* v) { tileInBranch<<<1, 64>>>(v); }

// The active lanes reserve their slots with one atomic.
__global__ void keepPositive(const int* in, int* out, int* size, int n) {
  const auto i = cg::this_grid().thread_rank();
  if (i >= n || in[i] <= 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  int base;
  if (active.thread_rank() == 0) base = atomicAdd(size, active.size());
  out[active.shfl(base, 0) + active.thread_rank()] = in[i]; // quiet: data-race, warp-mask
}
void runKeepPositive(const int* in, int* out, int* size, int n) {
  keepPositive<<<(n + 63) / 64, 64>>>(in, out, size, n);
}

// A scan gives each lane a range of its own.
__global__ void expand(const int* in, int* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int count = in[threadIdx.x] & 3, first = cg::exclusive_scan(warp, count);
  for (int k = 0; k < count; ++k) out[first + k] = threadIdx.x; // quiet: data-race
}
void runExpand(const int* in, int* out) { expand<<<1, 32>>>(in, out); }

// The block's sync under a branch.
__global__ void syncInBranch(int* v) {
  const auto block = cg::this_thread_block();
  if (block.thread_rank() < 32) cg::sync(block); // expect: error divergent-barrier
  v[block.thread_rank()] = 0;
}
void runSyncInBranch(int* v) { syncInBranch<<<1, 64>>>(v); }

// A grid sync stands between the two phases of each step.
__global__ void steps(float* a, float* b, int n) {
  cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < 3; ++step) {
    for (int i = grid.thread_rank(); i < n; i += grid.size()) b[i] = a[(i + 1) % n]; // quiet: data-race
    grid.sync();
    for (int i = grid.thread_rank(); i < n; i += grid.size()) a[i] = b[i];
    grid.sync();
  }
}
void runSteps(float* a, float* b, int n) {
  void* arguments[] = {&a, &b, &n};
  cudaLaunchCooperativeKernel((void*)steps, 4, 64, arguments);
}

// The second grid sync is missing.
__global__ void hastySteps(float* a, float* b, int n) {
  cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < 3; ++step) {
    for (int i = grid.thread_rank(); i < n; i += grid.size()) b[i] = a[(i + 1) % n];
    grid.sync();
    for (int i = grid.thread_rank(); i < n; i += grid.size()) a[i] = b[i]; // expect: error data-race
  }
}
void runHastySteps(float* a, float* b, int n) {
  void* arguments[] = {&a, &b, &n};
  cudaLaunchCooperativeKernel((void*)hastySteps, 4, 64, arguments);
}

// A collective copy fills the tile, and the wait orders it.
__global__ void copiedTile(const float* in, float* out) {
  __shared__ float tile[64];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  cg::wait(block);
  out[threadIdx.x] = tile[63 - threadIdx.x]; // quiet: data-race, uninitialized-shared
}
void runCopiedTile(const float* in, float* out) { copiedTile<<<1, 64>>>(in, out); }

// The grid's rank has no guard.
__global__ void rankUnguarded(float* v) {
  v[cg::this_grid().thread_rank()] = 0; // expect: warning missing-bounds-check
}
void runRankUnguarded(float* v, int n) { rankUnguarded<<<(n + 63) / 64, 64>>>(v); }
