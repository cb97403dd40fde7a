// args: --arch sm_90a
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

#define TX threadIdx.x
#define CELL (blockIdx.x * 64 + TX)

__device__ void sync() { cg::this_cluster().sync(); }

template <typename T>
__device__ T* ofNext(T* own) {
  const cg::cluster_group cluster = cg::this_cluster();
  return cluster.map_shared_rank(own, (cluster.block_rank() + 1) % cluster.num_blocks());
}

__global__ void __cluster_dims__(2) pull(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  sync();
  out[CELL] = ofNext(box)[TX]; // quiet: data-race
  sync();
}

__global__ void __cluster_dims__(2) blockBarrierOnly(int* out) {
  __shared__ int box[64];
  sync();
  box[TX] = CELL;
  __syncthreads();
  out[CELL] = ofNext(box)[TX]; // expect: error data-race "nothing orders the blocks of the cluster"
  sync();
}

__global__ void __cluster_dims__(2) ownerLeaves(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  sync();
  out[CELL] = ofNext(box)[TX]; // expect: error data-race "the block that owns it may have ended"
}

// Each block reads only its own memory after the last barrier.
__global__ void __cluster_dims__(4) push(int* out) {
  __shared__ int box[64];
  sync();
  ofNext(box)[TX] = CELL; // quiet: data-race
  sync();
  out[CELL] = box[63 - TX]; // quiet: data-race
}

__global__ void __cluster_dims__(4) rotate(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  for (int k = 0; k < 100; ++k) {
    sync();
    const int next = ofNext(box)[TX];
    sync();
    box[TX] = next; // quiet: data-race
  }
  out[CELL] = box[TX];
}

__global__ void __cluster_dims__(4) rotateInPlace(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  sync();
  box[TX] = ofNext(box)[TX]; // expect: error data-race "call the cluster's sync()"
  sync();
  out[CELL] = box[TX];
}

__global__ void __cluster_dims__(2) atomicTotal(int* out) {
  __shared__ int total;
  if (TX == 0) total = 0;
  sync();
  atomicAdd(cg::this_cluster().map_shared_rank(&total, 0), 1); // quiet: data-race
  sync();
  out[CELL] = total; // quiet: data-race
}

__global__ void __cluster_dims__(2) plainTotal(int* out) {
  __shared__ int total;
  if (TX == 0) total = 0;
  sync();
  if (TX == 0) *cg::this_cluster().map_shared_rank(&total, 0) += 1; // expect: error data-race
  sync();
  out[CELL] = total;
}

__global__ void __cluster_dims__(2) blockAtomicTotal(int* out) {
  __shared__ int total;
  if (TX == 0) total = 0;
  sync();
  atomicAdd_block(cg::this_cluster().map_shared_rank(&total, 0), 1); // expect: error data-race "scope does not span"
  sync();
  out[CELL] = total;
}

__global__ void __cluster_dims__(2) splitBarrier(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  cg::this_cluster().barrier_arrive();
  cg::this_cluster().barrier_wait();
  out[CELL] = ofNext(box)[TX]; // quiet: data-race
  sync();
}

__global__ void __cluster_dims__(2) writeAfterArrival(int* out) {
  __shared__ int box[64];
  cg::this_cluster().barrier_arrive();
  box[TX] = CELL;
  cg::this_cluster().barrier_wait();
  out[CELL] = ofNext(box)[TX]; // expect: error data-race
  sync();
}

__global__ void __cluster_dims__(2) relaxedArrival(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
  out[CELL] = ofNext(box)[TX]; // expect: error data-race
  sync();
}

__global__ void __cluster_dims__(2) fencedRelaxedArrival(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  asm volatile("fence.acq_rel.cluster;\nbarrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
  out[CELL] = ofNext(box)[TX]; // quiet: data-race
  sync();
}

__global__ void __cluster_dims__(2) globalWithinCluster(int* data, int* out) {
  data[CELL] = CELL;
  sync();
  out[CELL] = data[CELL ^ 64]; // quiet: data-race
}

__global__ void __cluster_dims__(2) globalAcrossClusters(int* data, int* out) {
  data[CELL] = CELL; // expect: error data-race "nothing orders one block after another"
  sync();
  out[CELL] = data[CELL ^ 128];
}

__global__ void __cluster_dims__(2) ptxPull(int* out) {
  __shared__ int box[64];
  box[TX] = CELL;
  unsigned address = __cvta_generic_to_shared(&box[TX]);
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(blockIdx.x % 2 ^ 1));
  sync();
  asm volatile("ld.shared::cluster.s32 %0, [%1];" : "=r"(out[CELL]) : "r"(address)); // quiet: data-race
  sync();
}

__global__ void __cluster_dims__(2) ptxPush(int* out) {
  __shared__ int box[64];
  unsigned address = __cvta_generic_to_shared(&box[TX]);
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(blockIdx.x % 2 ^ 1));
  sync();
  asm volatile("st.shared::cluster.s32 [%0], %1;" ::"r"(address), "r"(CELL) : "memory");
  __syncthreads();
  out[CELL] = box[TX]; // expect: error data-race "nothing orders the blocks of the cluster"
  sync();
}

void launch(int* out, int* data) {
  pull<<<4, 64>>>(out);
  blockBarrierOnly<<<4, 64>>>(out);
  ownerLeaves<<<4, 64>>>(out);
  push<<<4, 64>>>(out);
  rotate<<<4, 64>>>(out);
  rotateInPlace<<<4, 64>>>(out);
  atomicTotal<<<4, 64>>>(out);
  plainTotal<<<4, 64>>>(out);
  blockAtomicTotal<<<4, 64>>>(out);
  splitBarrier<<<4, 64>>>(out);
  writeAfterArrival<<<4, 64>>>(out);
  relaxedArrival<<<4, 64>>>(out);
  fencedRelaxedArrival<<<4, 64>>>(out);
  globalWithinCluster<<<4, 64>>>(data, out);
  globalAcrossClusters<<<4, 64>>>(data, out);
  ptxPull<<<4, 64>>>(out);
  ptxPush<<<4, 64>>>(out);
}
