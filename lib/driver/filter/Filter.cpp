#include "driver/filter/Filter.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

namespace cudalint {

bool Filter::isExcluded(const std::string& file, const CoverageByFile& inputs) {
  return !inputs.contains(file) && settings_.excludes(file);
}

Suppressions& Filter::suppressionsOf(const std::string& file) {
  std::string canonical = canonicalPath(file);
  const SavedFile& saved = sources_.fileAt(canonical);
  const std::pair key{std::move(canonical), saved.sourceHash()};
  if (const auto known = suppressions_.find(key); known != suppressions_.end()) return known->second;
  return suppressions_.try_emplace(key, file, decodeSource(saved.bytes())).first->second;
}

bool Filter::isHidden(const Finding& finding, const CoverageByFile& inputs) {
  const std::string& file = finding.range.begin.file;
  if (isExcluded(file, inputs) || suppressionsOf(file).hide(finding)) return true;
  const Check* check = findCheck(finding.check);
  return check && !settings_.ofFile(file).reports(*check, file);
}

bool Filter::allowsFix(const Finding& finding, const CoverageByFile& inputs) {
  const auto editsExcludedFile = [&](const Edit& edit) { return isExcluded(edit.range.begin.file, inputs); };
  return !isHidden(finding, inputs) && llvm::none_of(finding.fix->edits, editsExcludedFile);
}

void Filter::addUnusedSuppressions(LintResult& result, const CoverageByFile& inputs) {
  for (const auto& [file, coverage] : inputs) {
    if (!coverage.isLinted) continue;
    const auto wouldHaveFired = [&](const Check& check, unsigned firstLine, unsigned lastLine) {
      return coverage.hasSeen(firstLine, lastLine) && settings_.ofFile(file).reports(check, file);
    };
    for (Finding& finding : suppressionsOf(file).unused(wouldHaveFired)) {
      finding.cause =
          std::to_string(finding.range.begin.line) + ":" + std::to_string(finding.range.begin.column);
      if (!isHidden(finding, inputs)) result.findings.push_back(std::move(finding));
    }
  }
  mergeFindings(result.findings);
}

void Filter::apply(LintResult& result, const CoverageByFile& inputs) {
  llvm::erase_if(result.kernels,
                 [&](const KernelReport& kernel) { return isExcluded(kernel.position.file, inputs); });
  llvm::erase_if(result.findings, [&](const Finding& finding) { return isHidden(finding, inputs); });
  addUnusedSuppressions(result, inputs);
}

} // namespace cudalint
