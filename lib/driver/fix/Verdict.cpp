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

/// A fault counts by its line, since a fix may rewrite that; two slow accesses on one line are two.
bool standsAt(const Finding& finding, const Position& place, const LintResult& result) {
  return llvm::any_of(result.findings, [&](const Finding& each) {
    return isAlike(each, finding) && each.range.begin.line == place.line &&
           (guardsFixes(finding.check) || each.range.begin.column == place.column) &&
           isInSameFile(each.range.begin, place);
  });
}

Position movedBy(llvm::ArrayRef<Finding> fixed, Position place) {
  std::vector<const Edit*> edits;
  for (const Finding& finding : fixed)
    for (const Edit& edit : finding.fix->edits)
      if (isInSameFile(edit.range.begin, place)) edits.push_back(&edit);
  // From the back, so that each edit's own place still holds.
  std::ranges::stable_sort(edits, {}, &Edit::range);
  for (const Edit* edit : llvm::reverse(edits)) {
    const Range& range = edit->range;
    if (std::pair{range.endLine, range.endColumn} > std::pair{place.line, place.column}) continue;
    const size_t lastBreak = edit->text.rfind('\n');
    const size_t endColumn = lastBreak == std::string::npos ? range.begin.column + edit->text.size()
                                                            : edit->text.size() - lastBreak;
    if (range.endLine == place.line) place.column += endColumn - range.endColumn;
    place.line += std::ranges::count(edit->text, '\n') - (range.endLine - range.begin.line);
  }
  return place;
}

bool survives(const Finding& finding, llvm::ArrayRef<Finding> fixed, const LintResult& before,
              const LintResult& after) {
  // A unit that shares the edited header need not have had the finding.
  const auto wasHere = [&](const Finding& each) {
    return isAlike(each, finding) && standsAt(each, each.range.begin, before);
  };
  if (!wasHere(finding) || finding.fix->mayLeaveSomeCost) return false;
  // One finding may hide the next, as with two missing barriers. A slowdown that only moves is not cured.
  if (!finding.fix->mayShiftCost) return standsAt(finding, movedBy(fixed, finding.range.begin), after);
  return countAlike(finding, after) + llvm::count_if(fixed, wasHere) > countAlike(finding, before);
}

std::vector<Outcome> outcomesOf(llvm::StringRef kernel, const LintResult& result) {
  std::vector<Outcome> outcomes;
  llvm::copy_if(result.outcomes, std::back_inserter(outcomes),
                [&](const Outcome& each) { return llvm::StringRef(each.kernel).split('<').first == kernel; });
  return outcomes;
}

bool isSlower(const KernelReport& old, const LintResult& after) {
  constexpr double kNoise = 1.03;
  const auto now = std::ranges::find(after.kernels, old.name, &KernelReport::name);
  if (now == after.kernels.end() || !old.estimate || !now->estimate || !old.launch || !now->launch ||
      old.launch->assumption != now->launch->assumption)
    return false;
  // Sizes that were picked are small, and at real ones only the work of the busiest unit counts.
  const auto workOf = [](const Estimate& each) {
    return each.microseconds * std::max({each.dramShare, each.l2Share, each.l1Share, each.computeShare});
  };
  return now->estimate->microseconds > kNoise * old.estimate->microseconds &&
         (old.launch->assumption.empty() || workOf(*now->estimate) > workOf(*old.estimate));
}

} // namespace

std::string objectionToRewrite(const Finding& finding, llvm::ArrayRef<const LintResult*> before,
                               llvm::ArrayRef<LintResult> after) {
  const Comparison& comparison = *finding.fix->comparison;
  bool isConfirmed = false;
  for (const auto [old, now] : llvm::zip(before, after))
    for (const std::string& kernel : comparison.kernels) {
      const Agreement agreement =
          compareOutcomes(outcomesOf(kernel, *old), outcomesOf(kernel, now), comparison.reordersSums);
      if (agreement == Agreement::Differs) return "it changes what '" + kernel + "' writes";
      isConfirmed |=
          agreement == Agreement::Same && llvm::StringRef(finding.kernel).split('<').first == kernel;
      for (const KernelReport& report : old->kernels)
        if (llvm::StringRef(report.name).split('<').first == kernel && isSlower(report, now))
          return "it would slow '" + kernel + "' down";
    }
  return isConfirmed ? "" : "no run could show that the results stay the same";
}

bool guardsFixes(std::string_view name) {
  const Check* check = findCheck(name);
  return check && (check->group == CheckGroup::Correctness || check->group == CheckGroup::Always);
}

bool guardsFixesOf(std::string_view check, std::string_view fixed) {
  return fixed == "block-size" && (check == "uncoalesced-access" || check == "array-of-structs");
}

std::string objectionTo(llvm::ArrayRef<Finding> fixed, const LintResult& before, const LintResult& after) {
  if (after.failures.size() > before.failures.size()) return "the changed file could not be linted";
  if (after.compileErrors > before.compileErrors) return "it brings a compile error";
  const auto isGuard = [&](const Finding& finding) {
    return guardsFixes(finding.check) ||
           llvm::any_of(fixed, [&](const Finding& each) { return guardsFixesOf(finding.check, each.check); });
  };
  for (const Finding& finding : after.findings)
    if (isGuard(finding) && countAlike(finding, after) > countAlike(finding, before))
      return "it brings a finding of " + finding.check;
  // A safe fix leaves the program as it was, faults and all.
  const bool isSafe = llvm::all_of(fixed, [](const Finding& each) { return each.fix->isSafe; });
  for (const Finding& finding : before.findings)
    if (isSafe && guardsFixes(finding.check) && countAlike(finding, after) == 0)
      return "it hides a finding of " + finding.check;
  for (const Finding& finding : fixed)
    if (survives(finding, fixed, before, after))
      return finding.fix->mayShiftCost ? "it only moves the cost to another access"
                                       : "the finding remains after it";
  return "";
}

void withdrawFix(Finding& finding, const std::string& reason) {
  dropFix(finding);
  std::vector<std::string>& details = finding.details;
  // An assumption stays the last line.
  const auto assumption =
      llvm::find_if(details, [](llvm::StringRef line) { return line.starts_with("not certain"); });
  details.insert(assumption, "the fix was withdrawn: " + reason);
}

} // namespace cudalint
