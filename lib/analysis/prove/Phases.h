// Where all threads of a block meet at the same barriers, two accesses can race only if the same execution of
// one barrier is the last before both. So each barrier, in any turn, opens a phase that reaches to the next
// ones.
#pragma once

#include "analysis/prove/Moment.h"

namespace cudalint {

/// How the turn of a loop with barriers lies to the phase's start.
struct TurnShift {
  enum class From : uint8_t { Barrier, Zero, Anywhere };

  From from = From::Barrier;
  unsigned turns = 0;

  auto operator<=>(const TurnShift&) const = default;
};

/// By the rank of each loop's header.
using TurnShifts = std::map<unsigned, TurnShift>;

struct Phase {
  /// Null for the one that the kernel starts with.
  const llvm::Instruction* barrier = nullptr;
  std::vector<std::pair<AccessId, TurnShifts>> accesses;
};

/// Between those barriers. Nothing if there are too many ways through the loops.
std::optional<std::vector<Phase>> phasesOf(ProofLaunch& launch,
                                           llvm::ArrayRef<const llvm::Instruction*> barriers);

} // namespace cudalint
