// What a launch does to the host's buffers: what it may do, and what a run of it was seen to.
#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// A buffer that a launch hands to its kernel, and what the kernel does with it.
struct BufferUse {
  BufferId buffer = 0;
  bool isRead = false;
  bool isWritten = false;
};

/// Leaves out those that the kernel never touches; for a kernel that was skipped, all.
std::vector<BufferUse> buffersUsedBy(const Launch& launch, const Unit& unit);

BufferKind kindOf(const BufferPointer& pointer, const Unit& unit);

struct Touch {
  const Access* access = nullptr;
  const AccessCost* cost = nullptr;
  BufferPointer argument;
};

struct SeenUses {
  /// Null if no run of the launch was measured.
  const Run* run = nullptr;
  /// The accesses that reached a buffer among the arguments.
  std::vector<Touch> touches;
  /// A write to global memory did not run, so its buffer is not known.
  bool hasUnplacedWrite = false;
  /// A number among the arguments comes from a caller or a callee that is out of sight.
  bool restsOnChoice = false;
};

SeenUses seenUsesOf(unsigned launch, const Unit& unit);

} // namespace cudalint
