#pragma once

#include "model/results/Timing.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace cudalint {

/// What an instruction becomes on its own, or fused with its user. `serialCycles` is its latency.
InstructionMix costOf(const llvm::Instruction& instruction);

/// Its code branches off for special values, so that nothing else is scheduled into it.
bool hasSlowPath(const llvm::Instruction& instruction);

} // namespace cudalint
