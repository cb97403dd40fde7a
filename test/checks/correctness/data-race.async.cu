// args: --arch sm_90a
#include "../../data/pipelines/ptx.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

#define TX threadIdx.x

// Groups of cp.async

__global__ void ownCopy(const float4* in, float* out) {
  __shared__ float4 tile[128];
  copy16(&tile[TX], &in[TX]);
  commitCopies();
  waitCopies<0>();
  out[TX] = tile[TX].x; // quiet: data-race
}

__global__ void waitAllCommits(const float4* in, float* out) {
  __shared__ float4 tile[128];
  copy16(&tile[TX], &in[TX]);
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[TX] = tile[127 - TX].x; // quiet: data-race
}

__global__ void noWait(const float4* in, float* out) {
  __shared__ float4 tile[128];
  copy16(&tile[TX], &in[TX]);
  commitCopies();
  __syncthreads();
  out[TX] = tile[TX].x; // expect: error data-race "wait for the copy's group first"
}

__global__ void noCommit(const float4* in, float* out) {
  __shared__ float4 tile[128];
  copy16(&tile[TX], &in[TX]);
  waitCopies<0>();
  out[TX] = tile[TX].x; // expect: error data-race "commit the copy"
}

__global__ void barrierBeforeWait(const float4* in, float* out) {
  __shared__ float4 tile[128];
  copy16(&tile[TX], &in[TX]);
  commitCopies();
  __syncthreads();
  waitCopies<0>();
  out[TX] = tile[127 - TX].x; // expect: error data-race "put a barrier after the wait"
}

template <int Stages>
__global__ void ring(const float4* in, float* out, int turns) {
  __shared__ float4 tiles[Stages][128];
  for (int k = 0; k < Stages - 1; ++k) {
    if (k < turns) copy16(&tiles[k][TX], &in[k * 128 + TX]);
    commitCopies();
  }
  for (int k = 0; k < turns; ++k) {
    waitCopies<Stages - 2>();
    __syncthreads();
    const int next = k + Stages - 1;
    if (next < turns) copy16(&tiles[next % Stages][TX], &in[next * 128 + TX]); // quiet: data-race
    commitCopies();
    out[TX] += tiles[k % Stages][127 - TX].x; // quiet: data-race
  }
}

void launchRings(const float4* in, float* out, int turns) {
  ring<2><<<1, 128>>>(in, out, 1000);
  ring<3><<<1, 128>>>(in, out, turns);
  ring<4><<<1, 128>>>(in, out, 999);
  ring<5><<<1, 128>>>(in, out, 4096);
}

__global__ void laxWait(const float4* in, float* out) {
  __shared__ float4 tiles[3][128];
  for (int k = 0; k < 2; ++k) {
    copy16(&tiles[k][TX], &in[k * 128 + TX]);
    commitCopies();
  }
  for (int k = 0; k < 1000; ++k) {
    waitCopies<2>();
    __syncthreads();
    copy16(&tiles[(k + 2) % 3][TX], &in[(k + 2) * 128 + TX]);
    commitCopies();
    out[TX] += tiles[k % 3][127 - TX].x; // expect: error data-race "the wait leaves its copy in flight", error data-race "(stage 0)", error data-race "reads it in turn 0"
  }
}

// Only the last turn goes wrong.
__global__ void noEmptyGroups(const float4* in, float* out) {
  __shared__ float4 tiles[3][128];
  for (int k = 0; k < 2; ++k) {
    copy16(&tiles[k][TX], &in[k * 128 + TX]);
    commitCopies();
  }
  for (int k = 0; k < 500; ++k) {
    waitCopies<1>();
    __syncthreads();
    if (k + 2 < 500) {
      copy16(&tiles[(k + 2) % 3][TX], &in[(k + 2) * 128 + TX]);
      commitCopies();
    }
    out[TX] += tiles[k % 3][127 - TX].x; // expect: error data-race "(stage 1) in turn 497", error data-race "reads it in turn 499"
  }
}

__global__ void earlyRefill(const float4* in, float* out) {
  __shared__ float4 tiles[2][128];
  __pipeline_memcpy_async(&tiles[0][TX], &in[TX], 16);
  __pipeline_commit();
  for (int k = 0; k < 1000; ++k) {
    __pipeline_memcpy_async(&tiles[(k + 1) % 2][TX], &in[(k + 1) * 128 + TX], 16); // expect: error data-race "the stage is refilled", error data-race "(stage 0) in turn 0"
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    out[TX] += tiles[k % 2][127 - TX].x;
  }
}

__global__ void refillAfterBarrier(const float4* in, float* out) {
  __shared__ float4 tiles[2][128];
  __pipeline_memcpy_async(&tiles[0][TX], &in[TX], 16);
  __pipeline_commit();
  for (int k = 0; k < 1000; ++k) {
    __pipeline_memcpy_async(&tiles[(k + 1) % 2][TX], &in[(k + 1) * 128 + TX], 16); // quiet: data-race
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    out[TX] += tiles[k % 2][127 - TX].x; // quiet: data-race
    __syncthreads();
  }
}

// The C++ interfaces

__global__ void groupCopy(const float* from, float* out) {
  __shared__ float tile[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, from, sizeof tile);
  cg::wait(block);
  out[TX] = tile[127 - TX]; // quiet: data-race
}

__global__ void groupSyncIsNoWait(const float* from, float* out) {
  __shared__ float tile[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, from, sizeof tile);
  block.sync();
  out[TX] = tile[127 - TX]; // expect: error data-race "before the copy into it is known to be done"
}

__global__ void groupWaitsForPrior(const float* from, float* out) {
  __shared__ float tiles[2][128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tiles[0], from, sizeof tiles[0]);
  cg::memcpy_async(block, tiles[1], from + 128, sizeof tiles[1]);
  cg::wait_prior<1>(block);
  out[TX] = tiles[0][127 - TX];  // quiet: data-race
  out[TX] += tiles[1][127 - TX]; // expect: error data-race "(stage 1)"
}

__global__ void barrierCopy(const float* from, float* out) {
  __shared__ float tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (TX == 0) init(&barrier, 128);
  block.sync();
  for (int k = 0; k < 100; ++k) {
    cuda::memcpy_async(block, tile, from + k * 128, sizeof tile, barrier); // quiet: data-race
    barrier.arrive_and_wait();
    out[TX] += tile[127 - TX]; // quiet: data-race
    block.sync();
  }
}

__global__ void readBetweenArriveAndWait(const float* from, float* out) {
  __shared__ float tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (TX == 0) init(&barrier, 128);
  block.sync();
  cuda::memcpy_async(block, tile, from, sizeof tile, barrier);
  auto token = barrier.arrive();
  out[TX] = tile[127 - TX]; // expect: error data-race "wait at the copy's mbarrier first"
  barrier.wait(static_cast<decltype(token)&&>(token));
}

__global__ void threadPipeline(const float* from, float* out) {
  __shared__ float tiles[2][128];
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < 2; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tiles[k][TX], &from[k * 128 + TX], sizeof(float), pipe);
    pipe.producer_commit();
  }
  pipe.consumer_wait();
  out[TX] = tiles[0][TX];  // quiet: data-race
  out[TX] += tiles[1][TX]; // expect: error data-race "(stage 1)"
  pipe.consumer_release();
}

__global__ void threadPipelineIsNoBarrier(const float* from, float* out) {
  __shared__ float tile[128];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&tile[TX], &from[TX], sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  out[TX] = tile[127 - TX]; // expect: error data-race "only the thread that started the copy waits for it"
  pipe.consumer_release();
}

__global__ void blockPipeline(const float* from, float* out) {
  __shared__ float tiles[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int k = 0, next = 0; k < 100; ++k) {
    for (; next < 100 && next < k + 2; ++next) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tiles[next % 2], from + next * 128, sizeof tiles[0], pipe); // quiet: data-race
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    out[TX] += tiles[k % 2][127 - TX]; // quiet: data-race
    pipe.consumer_release();
  }
}

__global__ void blockPipelineReadEarly(const float* from, float* out) {
  __shared__ float tile[128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  pipe.producer_acquire();
  cuda::memcpy_async(block, tile, from, sizeof tile, pipe);
  pipe.producer_commit();
  out[TX] = tile[127 - TX]; // expect: error data-race "before the copy into it is known to be done"
  pipe.consumer_wait();
  pipe.consumer_release();
}

// Bulk and tensor copies

__global__ void bulkLoads(const float* from, float* out) {
  __shared__ __align__(16) float tile[128];
  __shared__ uint64_t full;
  if (TX == 0) initBarrier(&full, 1);
  for (int k = 0; k < 1000; ++k) {
    __syncthreads();
    if (TX == 0) {
      arriveExpecting(&full, sizeof tile);
      loadBulk(tile, from + k * 128, sizeof tile, &full);
    }
    waitPhase(&full, k % 2);
    out[TX] += tile[TX]; // quiet: data-race
  }
}

// A fresh mbarrier lets a wait for parity 1 pass.
__global__ void wrongParity(const float* from, float* out) {
  __shared__ __align__(16) float tile[128];
  __shared__ uint64_t full;
  if (TX == 0) {
    initBarrier(&full, 1);
    arriveExpecting(&full, sizeof tile);
    loadBulk(tile, from, sizeof tile, &full);
  }
  __syncthreads();
  waitPhase(&full, 1);
  out[TX] = tile[TX]; // expect: error data-race "for the phase that the copy ends"
}

__global__ void bulkStores(float* out) {
  __shared__ __align__(16) float tile[128];
  for (int k = 0; k < 100; ++k) {
    tile[TX] = k; // quiet: data-race
    fenceProxy();
    __syncthreads();
    if (TX == 0) {
      storeBulk(out + k * 128, tile, sizeof tile);
      commitBulk();
      waitBulkReads<0>();
    }
    __syncthreads();
  }
}

__global__ void sourceOverwritten(float* out) {
  __shared__ __align__(16) float tile[128];
  for (int k = 0; k < 100; ++k) {
    tile[TX] = k; // expect: error data-race "overwritten while the copy may still be reading it"
    fenceProxy();
    __syncthreads();
    if (TX == 0) {
      storeBulk(out + k * 128, tile, sizeof tile);
      commitBulk();
    }
    __syncthreads();
  }
}

__global__ void storeStartsEarly(float* out) {
  __shared__ __align__(16) float tile[128];
  tile[TX] = TX;
  fenceProxy();
  if (TX == 0) {
    storeBulk(out, tile, sizeof tile); // expect: error data-race
    commitBulk();
    waitBulk<0>();
  }
}

__global__ void resultOfBulkStore(float* out) {
  __shared__ __align__(16) float tile[128];
  tile[TX] = TX;
  fenceProxy();
  __syncthreads();
  if (TX != 0) return;
  storeBulk(out, tile, sizeof tile);
  commitBulk();
  waitBulk<0>();
  out[256] = out[5]; // quiet: data-race
  storeBulk(out + 128, tile, sizeof tile);
  commitBulk();
  waitBulkReads<0>();
  out[257] = out[133]; // expect: error data-race "before the copy into it is known to be done"
}

__global__ void boxes(const __grid_constant__ CUtensorMap map, float* out) {
  __shared__ __align__(1024) half tiles[2][8][64];
  __shared__ uint64_t full[2];
  if (TX == 0) {
    for (int stage = 0; stage < 2; ++stage) {
      initBarrier(&full[stage], 1);
      arriveExpecting(&full[stage], sizeof tiles[0]);
      loadBox(tiles[stage], &map, 0, stage * 8, &full[stage]);
    }
  }
  __syncthreads();
  waitPhase(&full[0], 0);
  out[TX] = __half2float(tiles[0][7][TX]);  // quiet: data-race
  out[TX] += __half2float(tiles[1][7][TX]); // expect: error data-race "(stage 1)"
  waitPhase(&full[1], 0);
}

void launchBoxes(half* matrix, float* out) {
  CUtensorMap map;
  describe(&map, matrix, 8);
  boxes<<<1, 64>>>(map, out);
}

template <int Stages>
__global__ void producerAndConsumers(const float* from, float* out, int turns) {
  __shared__ __align__(16) float tiles[Stages][128];
  __shared__ uint64_t full[Stages], empty[Stages];
  if (TX < Stages) {
    initBarrier(&full[TX], 1);
    initBarrier(&empty[TX], 128);
  }
  __syncthreads();
  for (int k = 0; k < turns; ++k) {
    const int stage = k % Stages, parity = k / Stages % 2;
    if (TX == 128) {
      waitPhase(&empty[stage], parity ^ 1);
      arriveExpecting(&full[stage], sizeof tiles[0]);
      loadBulk(tiles[stage], from + k * 128, sizeof tiles[0], &full[stage]);
    } else if (TX < 128) {
      waitPhase(&full[stage], parity);
      out[TX] += tiles[stage][127 - TX]; // quiet: data-race
      arrive(&empty[stage]);
    }
  }
}

void launchProducers(const float* from, float* out, int turns) {
  producerAndConsumers<2><<<1, 160>>>(from, out, turns);
  producerAndConsumers<3><<<1, 160>>>(from, out, 1000);
  producerAndConsumers<5><<<1, 160>>>(from, out, 4096);
}

__global__ void freedBeforeRead(const float* from, float* out) {
  __shared__ __align__(16) float tiles[4][128];
  __shared__ uint64_t full[4], empty[4];
  if (TX < 4) {
    initBarrier(&full[TX], 1);
    initBarrier(&empty[TX], 128);
  }
  __syncthreads();
  for (int k = 0; k < 1000; ++k) {
    const int stage = k % 4, parity = k / 4 % 2;
    if (TX == 128) {
      waitPhase(&empty[stage], parity ^ 1);
      arriveExpecting(&full[stage], sizeof tiles[0]);
      loadBulk(tiles[stage], from + k * 128, sizeof tiles[0], &full[stage]); // expect: error data-race "(stage 0) in turn 0", error data-race "in turn 4"
    } else if (TX < 128) {
      waitPhase(&full[stage], parity);
      arrive(&empty[stage]);
      out[TX] += tiles[stage][127 - TX];
    }
  }
}

// Tensor cores

__global__ void products(const half* halves, float4* sums) {
  __shared__ __align__(1024) half a[64 * 64], b[8 * 64];
  float4 sum{};
  for (int k = 0; k < 100; ++k) {
    for (int i = TX; i < 64 * 64; i += 128) a[i] = halves[k * 4096 + i]; // quiet: data-race
    for (int i = TX; i < 8 * 64; i += 128) b[i] = halves[i];
    fenceProxy();
    __syncthreads();
    multiply(sum, a, b);
    commitProducts();
    waitProducts<0>();
    __syncthreads();
  }
  sums[TX] = sum;
}

__global__ void operandOverwritten(const half* halves, float4* sums) {
  __shared__ __align__(1024) half a[64 * 64], b[8 * 64];
  float4 sum{};
  for (int i = TX; i < 8 * 64; i += 128) b[i] = halves[i];
  for (int k = 0; k < 100; ++k) {
    for (int i = TX; i < 64 * 64; i += 128) a[i] = halves[k * 4096 + i]; // expect: error data-race "the wgmma may still be reading it"
    fenceProxy();
    __syncthreads();
    multiply(sum, a, b);
    commitProducts();
    __syncthreads();
  }
  waitProducts<0>();
  sums[TX] = sum;
}

using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void fragmentAfterBarrier(float* out) {
  __shared__ __align__(32) float tile[256];
  tile[TX] = tile[TX + 128] = TX;
  __syncthreads();
  Sum sum;
  wmma::load_matrix_sync(sum, tile, 16, wmma::mem_row_major);                 // quiet: data-race
  wmma::store_matrix_sync(out + TX / 32 * 16, sum, 64, wmma::mem_row_major); // quiet: data-race
}

__global__ void fragmentWithoutBarrier(float* out) {
  __shared__ __align__(32) float tile[256];
  tile[TX] = tile[TX + 128] = TX;
  Sum sum;
  wmma::load_matrix_sync(sum, tile, 16, wmma::mem_row_major); // expect: error data-race
  wmma::store_matrix_sync(out + TX / 32 * 16, sum, 64, wmma::mem_row_major);
}

__global__ void fragmentsOverlap(const float* from, float* out) {
  Sum sum;
  wmma::fill_fragment(sum, from[TX / 32]);
  wmma::store_matrix_sync(out + TX / 32 * 8, sum, 64, wmma::mem_row_major); // expect: error data-race
}

void launch(float4* in, float* out, float* from, half* halves, float4* sums) {
  ownCopy<<<1, 128>>>(in, out);
  waitAllCommits<<<1, 128>>>(in, out);
  noWait<<<1, 128>>>(in, out);
  noCommit<<<1, 128>>>(in, out);
  barrierBeforeWait<<<1, 128>>>(in, out);
  laxWait<<<1, 128>>>(in, out);
  noEmptyGroups<<<1, 128>>>(in, out);
  earlyRefill<<<1, 128>>>(in, out);
  refillAfterBarrier<<<1, 128>>>(in, out);
  groupCopy<<<1, 128>>>(from, out);
  groupSyncIsNoWait<<<1, 128>>>(from, out);
  groupWaitsForPrior<<<1, 128>>>(from, out);
  barrierCopy<<<1, 128>>>(from, out);
  readBetweenArriveAndWait<<<1, 128>>>(from, out);
  threadPipeline<<<1, 128>>>(from, out);
  threadPipelineIsNoBarrier<<<1, 128>>>(from, out);
  blockPipeline<<<1, 128>>>(from, out);
  blockPipelineReadEarly<<<1, 128>>>(from, out);
  bulkLoads<<<1, 128>>>(from, out);
  wrongParity<<<1, 128>>>(from, out);
  bulkStores<<<1, 128>>>(out);
  sourceOverwritten<<<1, 128>>>(out);
  storeStartsEarly<<<1, 128>>>(out);
  resultOfBulkStore<<<1, 128>>>(out);
  freedBeforeRead<<<1, 160>>>(from, out);
  products<<<1, 128>>>(halves, sums);
  operandOverwritten<<<1, 128>>>(halves, sums);
  fragmentAfterBarrier<<<1, 128>>>(out);
  fragmentWithoutBarrier<<<1, 128>>>(out);
  fragmentsOverlap<<<1, 128>>>(from, out);
}
