// Cooperative groups from the block upward, and the base that stands for a group of any kind.
#pragma once

#include "warp_intrinsics.h"

namespace __cudalint {
CUDALINT_DEVICE unsigned rankInMask(unsigned mask, unsigned lane) {
  return __builtin_popcount(mask & ((1u << lane) - 1));
}

/// Waits for the caller's run of `threads` threads. The ids are none of the hardware's, and differ from size
/// to size.
CUDALINT_DEVICE void syncWarps(unsigned threads) {
  __barrier_sync_count(threads + rankInBlock() / threads + 16, threads);
}
} // namespace __cudalint

namespace cooperative_groups {

enum class __Kind { Lanes, Tile, Block, Grid };

class thread_group {
public:
  explicit CUDALINT_DEVICE thread_group(__Kind kind, unsigned mask = 0, unsigned tileSize = 0)
      : kind_(kind), mask_(mask), tileSize_(tileSize) {}

  CUDALINT_DEVICE void sync() const;
  CUDALINT_DEVICE unsigned long long thread_rank() const;
  CUDALINT_DEVICE unsigned long long num_threads() const;
  CUDALINT_DEVICE unsigned long long size() const { return num_threads(); }

protected:
  __Kind kind_;
  unsigned mask_, tileSize_;
};

class thread_block : public thread_group {
public:
  CUDALINT_DEVICE thread_block() : thread_group(__Kind::Block) {}

  static CUDALINT_DEVICE void sync() { __syncthreads(); }
  static CUDALINT_DEVICE unsigned thread_rank() { return __cudalint::rankInBlock(); }
  static CUDALINT_DEVICE unsigned num_threads() { return __cudalint::threadsInBlock(); }
  static CUDALINT_DEVICE unsigned size() { return num_threads(); }
  static CUDALINT_DEVICE dim3 group_index() { return blockIdx; }
  static CUDALINT_DEVICE dim3 thread_index() { return threadIdx; }
  static CUDALINT_DEVICE dim3 dim_threads() { return blockDim; }
  static CUDALINT_DEVICE dim3 group_dim() { return blockDim; }

  // Waiting at the later of the two points orders all that a split barrier orders.
  struct arrival_token {};
  static CUDALINT_DEVICE arrival_token barrier_arrive() { return {}; }
  static CUDALINT_DEVICE void barrier_wait(arrival_token&&) { sync(); }
};

class grid_group : public thread_group {
public:
  CUDALINT_DEVICE grid_group() : thread_group(__Kind::Grid) {}

  /// The analysis knows it by name.
  __device__ void sync() const;

  static CUDALINT_DEVICE bool is_valid() { return true; }
  static CUDALINT_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static CUDALINT_DEVICE unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static CUDALINT_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static CUDALINT_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static CUDALINT_DEVICE unsigned long long size() { return num_threads(); }
  static CUDALINT_DEVICE dim3 block_index() { return blockIdx; }
  static CUDALINT_DEVICE dim3 dim_blocks() { return gridDim; }
  static CUDALINT_DEVICE dim3 group_dim() { return gridDim; }
  static CUDALINT_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static CUDALINT_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

#if __CUDA_ARCH__ >= 900 || !defined(__CUDA_ARCH__)
class cluster_group {
public:
  struct arrival_token {};
  static CUDALINT_DEVICE arrival_token barrier_arrive() {
    return __nvvm_barrier_cluster_arrive(), arrival_token();
  }
  static CUDALINT_DEVICE void barrier_wait(arrival_token = {}) { __nvvm_barrier_cluster_wait(); }
  static CUDALINT_DEVICE void sync() { barrier_arrive(), barrier_wait(); }
  static CUDALINT_DEVICE unsigned block_rank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
  static CUDALINT_DEVICE unsigned num_blocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
  static CUDALINT_DEVICE unsigned thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static CUDALINT_DEVICE unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static CUDALINT_DEVICE unsigned size() { return num_threads(); }
  static CUDALINT_DEVICE dim3 block_index() {
    return dim3(__nvvm_read_ptx_sreg_cluster_ctaid_x(), __nvvm_read_ptx_sreg_cluster_ctaid_y(),
                __nvvm_read_ptx_sreg_cluster_ctaid_z());
  }
  static CUDALINT_DEVICE dim3 dim_blocks() {
    return dim3(__nvvm_read_ptx_sreg_cluster_nctaid_x(), __nvvm_read_ptx_sreg_cluster_nctaid_y(),
                __nvvm_read_ptx_sreg_cluster_nctaid_z());
  }
  template <class Element>
  static CUDALINT_DEVICE Element* map_shared_rank(Element* address, int rank) {
    return (Element*)__nvvm_mapa((void*)address, rank);
  }
};
CUDALINT_DEVICE cluster_group this_cluster() { return {}; }
#endif

CUDALINT_DEVICE void thread_group::sync() const {
  if (kind_ == __Kind::Grid)
    grid_group().sync();
  else if (kind_ == __Kind::Block)
    thread_block::sync();
  else if (tileSize_ > 32)
    __cudalint::syncWarps(tileSize_);
  else
    __syncwarp(mask_);
}

CUDALINT_DEVICE unsigned long long thread_group::thread_rank() const {
  if (kind_ == __Kind::Grid) return grid_group::thread_rank();
  if (kind_ == __Kind::Block) return thread_block::thread_rank();
  if (kind_ == __Kind::Tile) return thread_block::thread_rank() % tileSize_;
  return __cudalint::rankInMask(mask_, __cudalint::laneId());
}

CUDALINT_DEVICE unsigned long long thread_group::num_threads() const {
  if (kind_ == __Kind::Grid) return grid_group::size();
  if (kind_ == __Kind::Block) return thread_block::size();
  return kind_ == __Kind::Tile ? tileSize_ : __builtin_popcount(mask_);
}

template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

CUDALINT_DEVICE grid_group this_grid() { return {}; }
CUDALINT_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
CUDALINT_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

} // namespace cooperative_groups
