#include "report/AccessCost.h"

#include "report/Printable.h"
#include "report/Wording.h"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <tuple>

namespace cudalint::report {
namespace {

/// Above the five sectors for four of a misaligned row, which costs nothing measurable.
constexpr double kCostlyOverhead = 1.5;
constexpr unsigned kFileNameWidth = 18;

double idealOf(const AccessReport& access) { return std::max(access.ideal.value_or(1), 1.0); }

bool dependsOnData(const AccessReport& access) {
  return !access.perRequest && access.space != MemorySpace::Local && access.requestsPerWarp > 0;
}

auto badnessOf(const AccessReport& access) {
  const double waste = (overheadOf(access) - 1) * idealOf(access) * access.requestsPerWarp;
  return std::tuple(waste, overheadOf(access), dependsOnData(access));
}

} // namespace

double overheadOf(const AccessReport& access) {
  return std::max(1.0, access.perRequest.value_or(0) / idealOf(access));
}

bool isCostly(const AccessReport& access) { return overheadOf(access) >= kCostlyOverhead; }

std::vector<const AccessReport*> worstFirst(const KernelReport& kernel) {
  std::vector<const AccessReport*> accesses;
  accesses.reserve(kernel.accesses.size());
  for (const AccessReport& access : kernel.accesses)
    accesses.push_back(&access);
  std::ranges::stable_sort(accesses, std::greater{},
                           [](const AccessReport* access) { return badnessOf(*access); });
  return accesses;
}

llvm::StringRef costUnitOf(MemorySpace space) {
  return space == MemorySpace::Shared ? "wavefront" : space == MemorySpace::Constant ? "address" : "sector";
}

std::string describeKind(const AccessReport& access) {
  return std::string(nameOf(access.space)) + " " + std::string(nameOf(access.op)) + ", " +
         byteSize(access.bytes);
}

std::string describeCost(const AccessReport& access) {
  if (dependsOnData(access)) return "depends on data";
  if (!access.perRequest) return access.space == MemorySpace::Local ? "not counted" : "not reached";
  const std::string amount = figure(*access.perRequest);
  const llvm::StringRef unit = costUnitOf(access.space);
  return amount + " " + (amount == "1" ? unit.str() : plural(unit));
}

std::string describePlace(const AccessReport& access, const KernelReport& kernel) {
  const Position& place = access.range.begin;
  if (place.file == kernel.position.file)
    return std::to_string(place.line) + ":" + std::to_string(place.column);
  return abbreviated(llvm::sys::path::filename(place.file), kFileNameWidth) + ":" +
         std::to_string(place.line);
}

} // namespace cudalint::report
