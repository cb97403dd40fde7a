// What a race comes from, in words.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint {

struct Diagnosis {
  std::string cause;
  std::string help;
};

/// `offer` is the fix, which says whether a loop can be shared out.
Diagnosis diagnose(const Race& race, const Kernel& kernel, const Run& run, const FixOffer& offer);

/// "thread (0,0,0) writes y[0] and thread (1,0,0) reads it, with no barrier between".
std::string witnessOf(const Race& race, const Kernel& kernel, const Run& run);

bool isAsync(const Race& race, const Kernel& kernel);
bool isInOneWarp(const MemoryEvent& first, const MemoryEvent& second, const Run& run);
bool isPlainBesideAtomic(const Access& one, const Access& other);

} // namespace cudalint
