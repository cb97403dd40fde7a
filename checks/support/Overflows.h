// What `index-overflow` and `size-limit` share: the first is for code that meant more than 32 bits, the
// second for the rest.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint {

struct KernelOverflow {
  const Kernel* kernel = nullptr;
  const Run* run = nullptr;
  const Overflow* overflow = nullptr;
};

/// One for each kernel as it is written: the surest, and then the one that takes the smallest array.
std::vector<KernelOverflow> firstOverflowsOf(const Unit& unit, bool wantsLimits);

/// " once 'out' passes 2^31 elements, 4 GiB"; empty if that is not known.
std::string thresholdOf(const std::optional<BreakingSize>& size);
std::string thresholdOf(const HostProduct& product, const Unit& unit);

/// "'row * stride'", or "this index".
std::string subjectOf(const Expression& expression);

} // namespace cudalint
