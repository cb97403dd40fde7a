#include "driver/fix/Verdict.h"

#include "checks/Check.h"
#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace cudalint {
namespace {

bool isAlike(const Finding& a, const Finding& b) { return a.check == b.check && a.kernel == b.kernel; }

size_t countAlike(const Finding& finding, const LintResult& result) {
  return llvm::count_if(result.findings, [&](const Finding& each) { return isAlike(each, finding); });
}

bool isInSameFile(const Position& a, const Position& b) {
  return a.file == b.file || canonicalPath(a.file) == canonicalPath(b.file);
}

bool standsAt(const Finding& finding, const Position& place, const LintResult& result) {
  return llvm::any_of(result.findings, [&](const Finding& each) {
    return isAlike(each, finding) && each.range.begin.line == place.line &&
           isInSameFile(each.range.begin, place);
  });
}

Position movedBy(const Fix& fix, Position place) {
  const std::pair original{place.line, place.column};
  for (const Edit& edit : fix.edits) {
    const Range& range = edit.range;
    if (isInSameFile(range.begin, place) && std::pair{range.endLine, range.endColumn} <= original)
      place.line += std::ranges::count(edit.text, '\n') - (range.endLine - range.begin.line);
  }
  return place;
}

/// One fault may hide the next, as with two missing barriers. A slowdown that only moves is not cured.
bool isCured(const Finding& finding, size_t alikeFixed, const LintResult& before, const LintResult& after) {
  if (guardsFixes(finding.check))
    return !standsAt(finding, movedBy(*finding.fix, finding.range.begin), after);
  return countAlike(finding, after) + alikeFixed <= countAlike(finding, before);
}

} // namespace

bool guardsFixes(std::string_view name) {
  const Check* check = findCheck(name);
  return check && (check->group == CheckGroup::Correctness || check->group == CheckGroup::Always);
}

bool fixesHold(llvm::ArrayRef<Finding> fixed, const LintResult& before, const LintResult& after) {
  if (after.compileErrors > before.compileErrors || after.failures.size() > before.failures.size())
    return false;
  const auto isNewFault = [&](const Finding& finding) {
    return guardsFixes(finding.check) && countAlike(finding, after) > countAlike(finding, before);
  };
  // A unit that shares the edited header need not have had the finding.
  const auto wasHere = [&](const Finding& finding) { return standsAt(finding, finding.range.begin, before); };
  const auto remains = [&](const Finding& finding) {
    const size_t alike =
        llvm::count_if(fixed, [&](const Finding& each) { return isAlike(each, finding) && wasHere(each); });
    return wasHere(finding) && !isCured(finding, alike, before, after);
  };
  return llvm::none_of(after.findings, isNewFault) && llvm::none_of(fixed, remains);
}

} // namespace cudalint
