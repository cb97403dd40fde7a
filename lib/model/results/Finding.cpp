#include "model/results/Finding.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace cudalint {

void mergeFindings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, std::string, std::string>, size_t> slotOfCause;
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    std::string cause = finding.cause.empty() ? std::to_string(finding.range.begin.line) : finding.cause;
    const auto [slot, isNew] =
        slotOfCause.try_emplace({finding.check, finding.range.begin.file, std::move(cause)}, merged.size());
    if (isNew)
      merged.push_back(std::move(finding));
    else if (finding.severity > merged[slot->second].severity)
      merged[slot->second] = std::move(finding);
  }
  std::ranges::stable_sort(merged, [](const Finding& a, const Finding& b) {
    return std::tie(a.range.begin, a.check) < std::tie(b.range.begin, b.check);
  });
  findings = std::move(merged);
}

} // namespace cudalint
