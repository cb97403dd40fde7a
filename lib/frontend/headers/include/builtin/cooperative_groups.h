// Cooperative groups.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#include "cudalint/lane_groups.h"

namespace cooperative_groups {

template <class Group>
CUDALINT_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
CUDALINT_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
CUDALINT_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
CUDALINT_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
CUDALINT_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
CUDALINT_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments)
    -> decltype(function(arguments...)) {
  decltype(function(arguments...)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

// CUDA 11 kept tiles of several warps here.
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned ScratchBytes = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
} // namespace experimental

} // namespace cooperative_groups
