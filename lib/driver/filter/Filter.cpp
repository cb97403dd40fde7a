#include "driver/filter/Filter.h"

#include "driver/Discovery.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"
#include "report/Fingerprint.h"
#include "report/Wording.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

void remarkOnStale(const std::string& baseline, llvm::ArrayRef<BaselineEntry> stale, LintResult& result) {
  constexpr size_t kMostShown = 10;
  if (stale.empty()) return;
  for (const BaselineEntry& entry : stale.take_front(kMostShown))
    result.remarks.push_back(shortPath(entry.file) + ": stale baseline entry for " + entry.check + " at '" +
                             entry.code + "'");
  result.remarks.push_back(shortPath(baseline) + " has " + std::to_string(stale.size()) + " stale " +
                           (stale.size() == 1 ? "entry" : "entries") +
                           "; --write-baseline brings it up to date");
}

} // namespace

llvm::Expected<Filter> Filter::open(const LintRequest& request, SettingsFinder& settings, Sources& sources) {
  Filter filter(request, settings, sources);
  const bool isWriting = !request.writtenBaseline.empty();
  const std::string& named = isWriting ? request.writtenBaseline : request.baseline;
  // A file that is no baseline is never overwritten: it may be a source file, named by mistake.
  if (!named.empty() && (!isWriting || llvm::sys::fs::exists(named))) filter.baselineAt(absolutePath(named));
  if (filter.failures_.empty()) return filter;
  return llvm::createStringError(filter.failures_.front() + (isWriting ? "; it is left as it is" : ""));
}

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
  // A header that has no config goes by that of the file that includes it.
  const Settings& settings = settings_.ofFile(file);
  const Check* check = findCheck(finding.check);
  return check && (!settings.configs.empty() || inputs.contains(file)) && !settings.reports(*check, file);
}

bool Filter::wantsFixed(const Finding& finding, const CoverageByFile& inputs) {
  const auto editsExcludedFile = [&](const Edit& edit) { return isExcluded(edit.range.begin.file, inputs); };
  if (isHidden(finding, inputs) || llvm::any_of(finding.fix->edits, editsExcludedFile)) return false;
  const std::string& baseline = settings_.ofFile(finding.range.begin.file).baseline;
  return baseline.empty() || !request_.writtenBaseline.empty() ||
         !mayHold(baselineAt(baseline), entryOf(finding));
}

void Filter::addUnusedSuppressions(LintResult& result, const CoverageByFile& inputs) {
  for (const auto& [file, coverage] : inputs) {
    if (!coverage.isLinted) continue;
    const auto wouldHaveFired = [&](const Check& check) {
      return coverage.isComplete && settings_.ofFile(file).reports(check, file);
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
  if (request_.writtenBaseline.empty())
    applyBaselines(result, inputs);
  else
    writeBaseline(result, inputs);
  llvm::append_range(result.failures, failures_);
}

BaselineEntry Filter::entryOf(const Finding& finding) {
  const std::string file = canonicalPath(finding.range.begin.file);
  const llvm::ArrayRef<std::string> lines = sources_.fileAt(file).decodedLines();
  const unsigned line = finding.range.begin.line;
  return {file, finding.check, line - 1 < lines.size() ? report::codeOf(lines[line - 1]) : "",
          llvm::StringRef(finding.kernel).split('<').first.str()};
}

Baseline& Filter::baselineAt(const std::string& file) {
  const auto [known, isNew] = baselines_.try_emplace(file);
  if (isNew)
    if (llvm::Error error = loadBaseline(file).moveInto(known->second))
      failures_.push_back(llvm::toString(std::move(error)));
  return known->second;
}

std::vector<BaselineEntry> Filter::staleEntries(const Baseline& unmatched, const CoverageByFile& inputs) {
  llvm::StringSet<> linted;
  for (const auto& [file, coverage] : inputs)
    if (coverage.isLinted) linted.insert(canonicalPath(file));

  std::vector<BaselineEntry> stale;
  std::string file;
  llvm::StringSet<> codes;
  for (const BaselineEntry& entry : llvm::make_first_range(unmatched)) {
    if (std::exchange(file, entry.file) != entry.file)
      codes = {llvm::from_range, llvm::map_range(sources_.fileAt(file).decodedLines(), report::codeOf)};
    const Check* check = findCheck(entry.check);
    const bool hasRun =
        linted.contains(file) && check && llvm::is_contained(settings_.ofFile(file).checks, check);
    if (hasRun || !codes.contains(entry.code)) stale.push_back(entry);
  }
  return stale;
}

void Filter::applyBaselines(LintResult& result, const CoverageByFile& inputs) {
  std::map<std::string, std::vector<size_t>> findingsByBaseline;
  for (const std::string& file : llvm::make_first_range(inputs))
    findingsByBaseline[settings_.ofFile(file).baseline];
  for (const auto [index, finding] : llvm::enumerate(result.findings))
    findingsByBaseline[settings_.ofFile(finding.range.begin.file).baseline].push_back(index);
  findingsByBaseline.erase("");

  std::vector<bool> isKnown(result.findings.size());
  for (const auto& [file, indices] : findingsByBaseline) {
    std::vector<BaselineEntry> found;
    for (const size_t index : indices)
      found.push_back(entryOf(result.findings[index]));
    Baseline& baseline = baselineAt(file);
    const std::vector<bool> isMatched = takeMatches(baseline, found);
    for (size_t at = 0; at < indices.size(); ++at)
      isKnown[indices[at]] = isMatched[at];
    remarkOnStale(file, staleEntries(baseline, inputs), result);
  }
  std::vector<Finding> fresh;
  for (const auto [index, finding] : llvm::enumerate(result.findings))
    if (!isKnown[index]) fresh.push_back(std::move(finding));
  result.baselined = result.findings.size() - fresh.size();
  result.findings = std::move(fresh);
}

/// What the file says of other files and other checks is kept, so that a part of a tree can be written anew.
void Filter::writeBaseline(LintResult& result, const CoverageByFile& inputs) {
  const std::string file = absolutePath(request_.writtenBaseline);
  std::vector<BaselineEntry> found;
  found.reserve(result.findings.size());
  for (const Finding& finding : result.findings)
    found.push_back(entryOf(finding));
  Baseline& baseline = baselines_[file];
  takeMatches(baseline, found);
  for (const BaselineEntry& entry : staleEntries(baseline, inputs))
    baseline.erase(entry);
  for (const BaselineEntry& entry : found)
    ++baseline[entry];

  if (llvm::Error error = saveBaseline(baseline, file))
    return failures_.push_back(llvm::toString(std::move(error)));
  result.remarks.push_back("wrote " + report::counted(found.size(), "finding") + " to " + shortPath(file));
  result.baselined = found.size();
  result.findings.clear();
}

} // namespace cudalint
