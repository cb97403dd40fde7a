#pragma once

#include "checks/CheckContext.h"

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

/// "'d_x'", or "the buffer".
std::string bufferName(BufferId buffer, const Unit& unit);

/// What a finding about that trace rests on; empty if nothing.
std::string assumptionOf(const HostTrace& trace);

} // namespace cudalint
