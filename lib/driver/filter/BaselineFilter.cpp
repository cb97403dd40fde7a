#include "driver/filter/BaselineFilter.h"

#include "driver/Discovery.h"
#include "frontend/setup/Paths.h"
#include "report/Fingerprint.h"
#include "report/Wording.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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

/// A baseline does not say which release wrote it, but one that has no entry for a later check may predate
/// it.
void remarkOnLaterChecks(const std::string& file, const Baseline& baseline,
                         llvm::ArrayRef<BaselineEntry> found, LintResult& result) {
  std::set<std::string> checks;
  for (const BaselineEntry& entry : found)
    if (const Check* check = findCheck(entry.check); check && !check->since.empty())
      checks.insert(entry.check);
  for (const BaselineEntry& entry : llvm::make_first_range(baseline))
    checks.erase(entry.check);
  if (checks.empty() || baseline.empty()) return;
  const size_t count =
      llvm::count_if(found, [&](const BaselineEntry& entry) { return checks.contains(entry.check); });
  const std::string list = llvm::join(checks, ",");
  result.remarks.push_back(
      shortPath(file) + " may predate " + list + ", which came with " +
      std::string(findCheck(*checks.begin())->since) + " and made " + report::counted(count, "finding") +
      "; to take those in, run again with --select " + list + " --write-baseline " + shortPath(file));
}

} // namespace

llvm::Expected<BaselineFilter> BaselineFilter::open(const LintRequest& request, SettingsFinder& settings,
                                                    Sources& sources) {
  BaselineFilter filter(request, settings, sources);
  const bool isWriting = !request.writtenBaseline.empty();
  const std::string& named = isWriting ? request.writtenBaseline : request.baseline;
  // A file that is no baseline is never overwritten: it may be a source file, named by mistake.
  if (!named.empty() && (!isWriting || llvm::sys::fs::exists(named))) filter.baselineAt(absolutePath(named));
  if (filter.failures_.empty()) return filter;
  return llvm::createStringError(filter.failures_.front() + (isWriting ? "; it is left as it is" : ""));
}

bool BaselineFilter::isKnown(const Finding& finding) {
  const std::string& file = settings_.ofFile(finding.range.begin.file).baseline;
  if (file.empty() || !request_.writtenBaseline.empty()) return false;
  const BaselineEntry entry = entryOf(finding);
  const llvm::ArrayRef<std::string> lines = sources_.fileAt(entry.file).decodedLines();
  followMovedFiles(baselineAt(file), entry);
  // An entry of a kernel that is still in the file stands for that kernel's own finding.
  return llvm::any_of(kernelsAlike(baselineAt(file), entry), [&](llvm::StringRef kernel) {
    return kernel == entry.kernel ||
           llvm::none_of(lines, [&](llvm::StringRef line) { return line.contains(kernel); });
  });
}

void BaselineFilter::apply(LintResult& result, const CoverageByFile& inputs) {
  if (request_.writtenBaseline.empty())
    dropKnown(result, inputs);
  else if (llvm::Error error = write(result, inputs))
    failures_.push_back(llvm::toString(std::move(error)));
  llvm::append_range(result.failures, failures_);
}

BaselineEntry BaselineFilter::entryOf(const Finding& finding) {
  const std::string file = canonicalPath(finding.range.begin.file);
  const llvm::ArrayRef<std::string> lines = sources_.fileAt(file).decodedLines();
  const unsigned line = finding.range.begin.line;
  return {file, finding.check, line - 1 < lines.size() ? report::codeOf(lines[line - 1]) : "",
          llvm::StringRef(finding.kernel).split('<').first.str()};
}

Baseline& BaselineFilter::baselineAt(const std::string& file) {
  const auto [known, isNew] = baselines_.try_emplace(file);
  if (isNew)
    if (llvm::Error error = loadBaseline(file).moveInto(known->second))
      failures_.push_back(llvm::toString(std::move(error)));
  return known->second;
}

std::vector<BaselineEntry> BaselineFilter::staleEntries(const Baseline& unmatched,
                                                        const CoverageByFile& inputs) {
  llvm::StringMap<const Settings*> settled;
  for (const auto& [file, coverage] : inputs)
    if (coverage.isSettled) settled[canonicalPath(file)] = &settings_.ofFile(file);

  std::vector<BaselineEntry> stale;
  std::string file;
  llvm::StringSet<> codes;
  for (const BaselineEntry& entry : llvm::make_first_range(unmatched)) {
    if (std::exchange(file, entry.file) != entry.file)
      codes = {llvm::from_range, llvm::map_range(sources_.fileAt(file).decodedLines(), report::codeOf)};
    const Check* check = findCheck(entry.check);
    const Settings* settings = settled.lookup(file);
    // Whether a suppression is unused depends on which other checks ran.
    const bool hasRun = settings && check && check->run && llvm::is_contained(settings->checks, check);
    if (hasRun || !codes.contains(entry.code)) stale.push_back(entry);
  }
  return stale;
}

void BaselineFilter::dropKnown(LintResult& result, const CoverageByFile& inputs) {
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
    remarkOnLaterChecks(file, baseline, found, result);
    const std::vector<bool> isMatched = takeMatches(baseline, found);
    for (size_t at = 0; at < indices.size(); ++at)
      isKnown[indices[at]] = isMatched[at];
    // What it says of a file whose config names no baseline, or another, was not put to the test.
    CoverageByFile users = inputs;
    std::erase_if(users, [&](const auto& input) { return settings_.ofFile(input.first).baseline != file; });
    remarkOnStale(file, staleEntries(baseline, users), result);
  }
  std::vector<Finding> fresh;
  for (const auto [index, finding] : llvm::enumerate(result.findings))
    if (!isKnown[index]) fresh.push_back(std::move(finding));
  result.baselined = result.findings.size() - fresh.size();
  result.findings = std::move(fresh);
}

/// What the file says of other files and other checks is kept, so that a part of a tree can be written anew.
llvm::Error BaselineFilter::write(LintResult& result, const CoverageByFile& inputs) {
  const std::string file = absolutePath(request_.writtenBaseline);
  std::vector<BaselineEntry> found;
  found.reserve(result.findings.size());
  for (const Finding& finding : result.findings)
    found.push_back(entryOf(finding));

  // Shards may write at the same time. The lock is on the directory, since the file is replaced.
  const int directory = ::open(llvm::sys::path::parent_path(canonicalPath(file)).str().c_str(), O_RDONLY);
  const llvm::scope_exit unlock([&] {
    if (directory >= 0) close(directory);
  });
  if (directory >= 0) flock(directory, LOCK_EX);
  Baseline baseline;
  if (llvm::sys::fs::exists(file))
    if (llvm::Error error = loadBaseline(file).moveInto(baseline)) return error;
  takeMatches(baseline, found);
  for (const BaselineEntry& entry : staleEntries(baseline, inputs))
    baseline.erase(entry);
  for (const BaselineEntry& entry : found)
    ++baseline[entry];

  if (llvm::Error error = saveBaseline(baseline, file)) return error;
  result.remarks.push_back("wrote " + report::counted(found.size(), "finding") + " to " + shortPath(file));
  result.baselined = found.size();
  result.findings.clear();
  return llvm::Error::success();
}

} // namespace cudalint
