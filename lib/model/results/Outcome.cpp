#include "model/results/Outcome.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cudalint {
namespace {

/// Relative, and absolute for sums that cancel.
constexpr double kRounding = 1e-4;

double realOf(const WrittenValue& written) {
  return written.realBits == 64 ? std::bit_cast<double>(written.value)
                                : std::bit_cast<float>(static_cast<uint32_t>(written.value));
}

bool agree(const WrittenValue& a, const WrittenValue& b, bool allowsRounding) {
  if (a.value == b.value) return true;
  return allowsRounding && a.realBits != 0 && a.realBits == b.realBits &&
         std::abs(realOf(a) - realOf(b)) <= kRounding * (1 + std::abs(realOf(a)));
}

Agreement compare(const Outcome& before, const Outcome& after, bool allowsRounding) {
  // Blocks of another shape cover other elements, and add other shares to a total.
  const bool isSameWork =
      (before.isWhole() && after.isWhole()) ||
      (before.grid == after.grid && before.block == after.block && before.blocksRun == after.blocksRun);
  if (isSameWork &&
      (allowsRounding ? before.digestButReals != after.digestButReals : before.digest != after.digest))
    return Agreement::Differs;
  Agreement found = Agreement::Unknown;
  for (const WrittenValue& old : before.sample) {
    const auto now = std::ranges::lower_bound(after.sample, old.place, {}, &WrittenValue::place);
    if (now == after.sample.end() || now->place != old.place || (old.isAtomic && !isSameWork)) continue;
    found = std::max(found, agree(old, *now, allowsRounding) ? Agreement::Same : Agreement::Differs);
  }
  return found;
}

} // namespace

Agreement compareOutcomes(llvm::ArrayRef<Outcome> before, llvm::ArrayRef<Outcome> after,
                          bool allowsRounding) {
  Agreement found = Agreement::Unknown;
  for (const Outcome& old : before)
    for (const Outcome& now : after)
      if (old.kernel == now.kernel && old.inputs == now.inputs)
        found = std::max(found, compare(old, now, allowsRounding));
  return found;
}

} // namespace cudalint
