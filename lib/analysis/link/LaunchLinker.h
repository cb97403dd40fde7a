#pragma once

#include "analysis/link/Covers.h"
#include "analysis/link/IsolatedLaunch.h"
#include "model/device/LoweredKernel.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalint {

/// Cuts each launch out of its program. What the rest of the program says of it is looked up in tables that
/// are made once, so that the work grows with the number of launches and not with its square.
class LaunchLinker {
public:
  struct Linked {
    IsolatedLaunch isolated;
    /// The host's number for each of its buffers.
    std::vector<BufferId> buffers;
  };

  explicit LaunchLinker(const HostModel& host);

  /// The indices of a kernel's launches. The first from each place comes before the second from any.
  llvm::ArrayRef<unsigned> launchesOf(unsigned kernel) const;
  /// Keeps only the arguments that those slots stand for.
  Linked isolate(unsigned launch, llvm::ArrayRef<Slot> slots) const;
  /// The same for a launch that is not among the host's.
  Linked isolate(const Launch& launch, llvm::ArrayRef<Slot> slots) const;
  IsolatedLaunch guess(unsigned kernel, LaunchHint hint) const;

private:
  void noteTails(const Term& term, std::optional<unsigned> onlyRestOf);
  bool takesTail(const CoverTerms& cover, unsigned launch) const;

  const HostModel& host_;
  std::map<unsigned, std::vector<unsigned>> launchesByKernel_;
  bool hasExactGrids_ = false;
  SymbolSet blockCounts_;
  /// By the hash of a numerator and a divisor: the quotients and remainders that go into arguments and
  /// copies. A remainder's divisor is left zero.
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> tails_;
  /// By the hash of a numerator, up to two launches whose block or condition holds its remainder.
  std::map<uint64_t, llvm::SmallVector<unsigned, 2>> launchesOnRest_;
  llvm::DenseSet<std::pair<const void*, unsigned>> visited_;
};

} // namespace cudalint
