#include "checks/support/TileSizes.h"

#include "checks/support/Overruns.h"

#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace cudalint {

std::string conditionOnTileSizes(const Kernel& kernel) {
  std::map<std::string, uint64_t> divisors;
  for (const Run& run : kernel.runs) {
    if (run.faults.overruns.empty() && run.faults.overshoots.empty()) continue;
    if (run.raggedSizes.empty()) return {};
    for (const TiledSize& size : run.raggedSizes) {
      uint64_t& divisor = divisors.try_emplace(size.name, 1).first->second;
      divisor = std::lcm(divisor, size.divisor);
    }
  }
  // One size and no tile is the everyday missing guard.
  if (divisors.size() < 2 && kernel.staticSharedBytes == 0) return {};
  std::vector<std::string> parts;
  parts.reserve(divisors.size());
  for (const auto& [name, divisor] : divisors)
    parts.push_back(name + " % " + std::to_string(divisor) + " == 0");
  return llvm::join(parts, " && ");
}

std::string helpOnTileSizes(const std::string& condition) {
  return "if the sizes are meant to be multiples of the tile, say so: assert(" + condition + ")";
}

bool comesOfPartialTile(const Race& race, const Kernel& kernel, const Run& run) {
  return run.arrays[race.array].space == MemorySpace::Global && race.first.access == race.second.access &&
         !run.raggedSizes.empty() && !conditionOnTileSizes(kernel).empty();
}

bool hasUnguardedAccess(const Kernel& kernel) {
  return llvm::any_of(kernel.runs, [&](const Run& run) {
    return !run.faults.overshoots.empty() || llvm::any_of(run.faults.overruns, [&](const Overrun& overrun) {
      return lacksAnyGuard(overrun, kernel, run);
    });
  });
}

} // namespace cudalint
