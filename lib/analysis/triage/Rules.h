#pragma once

#include <string_view>
#include <vector>

namespace cudalint {

struct RuleSummary {
  std::string_view name;
  std::string_view reason;
};

/// Sorted by name.
std::vector<RuleSummary> triageRules();

} // namespace cudalint
