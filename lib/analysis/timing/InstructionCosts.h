#pragma once

#include "model/results/Timing.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace cudalint {

/// What an instruction becomes on its own, or fused with its user. `serialCycles` is its latency.
InstructionMix costOf(const llvm::Instruction& instruction);

} // namespace cudalint
