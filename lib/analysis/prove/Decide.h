#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/link/IsolatedLaunch.h"
#include "analysis/prove/Verdicts.h"

namespace cudalint {

/// The claims to decide. Each access to a shared or local array is decided in any case.
struct Goals {
  bool races = true;
  bool bounds = true;
  /// They get a small part of the usual work.
  bool isBrief = false;
};

inline bool isOfOwnArray(const Access& access) {
  return access.space == MemorySpace::Shared || access.space == MemorySpace::Local;
}

/// A pure function of its arguments, which makes it the unit of caching.
Verdicts decide(const PreparedKernel& kernel, llvm::ArrayRef<IsolatedLaunch> launches, Goals goals);

} // namespace cudalint
