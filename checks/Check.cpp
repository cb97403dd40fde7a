#include "checks/Check.h"

#include <algorithm>
#include <array>
#include <vector>

namespace cudalint {
namespace {

std::vector<Check>& registry() {
  static std::vector<Check> checks;
  return checks;
}

} // namespace

RegisteredCheck::RegisteredCheck(const Check& check) {
  const auto rank = [](const Check& each) { return std::pair{each.group, each.name}; };
  registry().insert(std::ranges::upper_bound(registry(), rank(check), {}, rank), check);
}

llvm::ArrayRef<Check> allChecks() { return registry(); }

const Check* findCheck(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Check::name);
  return found == registry().end() ? nullptr : &*found;
}

std::string_view nameOf(CheckGroup group) {
  constexpr std::array<std::string_view, 4> kNames{"correctness", "performance", "advice", "always"};
  return kNames[static_cast<unsigned>(group)];
}

} // namespace cudalint
