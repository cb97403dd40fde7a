#include "model/results/Finding.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace cudalint {
namespace {

/// Each place of a cost has to be changed, so none is dropped in silence.
void noteRepeat(Finding& kept, const Position& place) {
  const auto isThere = [&](const Note& note) {
    return note.position.file == place.file && note.position.line == place.line;
  };
  if (kept.range.begin.line != place.line && kept.notes.size() < Finding::kMaxNotes &&
      std::ranges::none_of(kept.notes, isThere))
    kept.notes.push_back({place, "the same here"});
}

} // namespace

void dropFix(Finding& finding) {
  if (!finding.fix->plainMessage.empty()) finding.message = finding.fix->plainMessage;
  finding.fix.reset();
  std::erase_if(finding.details,
                [](const std::string& line) { return line.starts_with("the fix is unsafe"); });
}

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
    else if (finding.gain)
      noteRepeat(merged[slot->second], finding.range.begin);
  }
  std::ranges::stable_sort(merged, [](const Finding& a, const Finding& b) {
    return std::tie(a.range.begin, a.check) < std::tie(b.range.begin, b.check);
  });
  findings = std::move(merged);
}

} // namespace cudalint
