// Device code that other architectures compile and the parse's did not. It is owed an examination unless it
// does no work, or is the fallback for older GPUs of a branch that was compiled.
#pragma once

#include "frontend/configure/BranchTrials.h"
#include "frontend/lower/KernelCode.h"
#include "model/device/LoweredKernel.h"

#include <set>

namespace cudalint {

class ArchitectureBranches {
public:
  /// The architectures in question are those of the build; if it names none, all.
  ArchitectureBranches(BranchTrials& trials, const KernelCode& code);

  /// The architecture that leaves the fewest branches owed, and of those the nearest to `needed`.
  Architecture bestFrom(const Architecture& needed);
  /// One for each branch that is owed in that kernel or its helpers.
  std::vector<Gap> gapsOf(size_t kernel);
  /// Whether one of those has an alternative that was compiled, and that does work.
  bool ranAlternative(size_t kernel);

private:
  std::vector<unsigned> branchesOf(const clang::Decl& function);
  bool isOwed(unsigned branch, const Architecture& architecture);
  std::optional<unsigned> alternativeOf(unsigned branch, const llvm::BitVector& taken);

  BranchTrials& trials_;
  /// For each branch that does work and that only some architectures compile, those, sorted.
  std::map<unsigned, std::vector<Architecture>> compilers_;
  /// Of those branches, the ones in each kernel, and the ones in any or that define one.
  std::vector<std::set<unsigned>> ofKernels_;
  std::set<unsigned> ofAny_;
  /// For each, those that are in the same function.
  std::map<unsigned, std::vector<unsigned>> neighbours_;
};

} // namespace cudalint
