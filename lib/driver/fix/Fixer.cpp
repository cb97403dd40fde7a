// Fixing goes in rounds. A round makes attempts that share no unit, lints the units that read an edited file,
// and keeps each attempt that holds in all of them. An attempt is one fix, so that blame is exact; only
// fixes for speed of one check and file go together, until such a batch fails.
#include "driver/fix/Fixer.h"

#include "driver/Merge.h"
#include "driver/fix/Verdict.h"
#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

/// Ends the work should two fixes undo each other.
constexpr unsigned kMostRounds = 200;
/// What a rehearsal may lint again, in bytes of the user's sources. Parsing and each kernel count extra.
constexpr size_t kRehearsalBytes = 128 << 10;
constexpr size_t kBytesPerParse = 16 << 10;
constexpr size_t kBytesPerKernel = 2 << 10;

struct Attempt {
  std::vector<Finding> findings;
  std::vector<Edit> edits;
  std::set<size_t> units;
};

using Batch = std::pair<std::string, std::string>;

Batch batchOf(const Finding& finding) { return {finding.check, finding.range.begin.file}; }

/// Stays the same when other fixes move the finding's line.
std::string identityOf(const Finding& finding) {
  std::string identity = finding.check + '\n' + canonicalPath(finding.range.begin.file) + '\n' +
                         finding.kernel + '\n' + finding.fix->title;
  for (const Edit& edit : finding.fix->edits)
    identity += '\n' + std::to_string(edit.range.begin.column) + edit.text;
  return identity;
}

/// Tells one fix of one version of the files from every other.
std::string versionOf(const Finding& finding) {
  std::string version = identityOf(finding);
  for (const Edit& edit : finding.fix->edits)
    version += '\n' + std::to_string(edit.range.begin.line) + ' ' + std::to_string(edit.sourceHash);
  return version;
}

bool touches(const Edit& a, const Edit& b) {
  return a.sourceHash == b.sourceHash && a.saved.offset <= b.saved.offset + b.saved.length &&
         b.saved.offset <= a.saved.offset + a.saved.length;
}

Comparison comparisonFor(llvm::ArrayRef<Attempt> attempts) {
  Comparison all;
  for (const Attempt& attempt : attempts)
    for (const Finding& finding : attempt.findings)
      if (const std::optional<Comparison>& own = finding.fix->comparison) {
        llvm::append_range(all.kernels, own->kernels);
        llvm::append_range(all.splitFields, own->splitFields);
      }
  return all;
}

/// Split arrays are known by their names, which another program may use for another layout.
bool splitsStructs(const Attempt& attempt) { return !comparisonFor(attempt).splitFields.empty(); }

class Fixer {
public:
  Fixer(std::vector<LintResult>& units, const FixSetting& setting,
        std::optional<size_t> budget = std::nullopt)
      : units_(units), sources_(setting.sources), setting_(setting), budget_(budget) {
    for (const auto [index, unit] : llvm::enumerate(units))
      for (const std::string& file : unit.sourceFiles)
        readers_[canonicalPath(file)].insert(index);
  }

  void run(bool isOnlySafe = false) {
    for (unsigned round = 0; round < kMostRounds; ++round) {
      std::vector<Attempt> attempts = plan(isOnlySafe);
      if (attempts.empty()) break;
      const auto splits = std::ranges::stable_partition(attempts, std::not_fn(splitsStructs));
      for (const Attempt& attempt : splits)
        carryOut(attempt);
      if (const auto rest = llvm::ArrayRef(attempts).drop_back(splits.size()); !rest.empty()) carryOut(rest);
    }
  }

  size_t applied() const { return applied_.size(); }

  /// Tells a finding of the unchanged files what became of its fix.
  void pronounceOn(Finding& finding) const {
    const std::string identity = identityOf(finding);
    if (applied_.contains(identity))
      finding.fix->isVerified = true;
    else if (const auto objection = suspects_.find(identity); objection != suspects_.end())
      withdrawFix(finding, objection->second);
  }

private:
  /// Faults come first, since their cure may change what is slow. Fixes that failed on an earlier version of
  /// the file come last, so that they are mostly tried only once more.
  std::vector<Finding> candidates() {
    setting_.otherUsers.withdrawDisputedFixes(units_);
    std::vector<LintResult> fixable;
    for (LintResult& unit : units_) {
      for (Finding& finding : unit.findings)
        if (finding.fix && withdrawn_.contains(versionOf(finding)))
          withdrawFix(finding, suspects_.at(identityOf(finding)));
      fixable.push_back({.findings = unit.findings});
    }
    std::vector<Finding> findings = mergeResults(std::move(fixable)).findings;
    for (Finding& finding : findings)
      sources_.locateFix(finding);
    llvm::erase_if(findings,
                   [&](const Finding& finding) { return !finding.fix || !setting_.wanted(finding); });
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
      return std::pair{suspects_.contains(identityOf(finding)), !guardsFixes(finding.check)};
    });
    return findings;
  }

  std::set<size_t> unitsAffectedBy(const Fix& fix) {
    std::set<size_t> affected;
    for (const Edit& edit : fix.edits)
      affected.merge(std::set(readers_[canonicalPath(edit.range.begin.file)]));
    return affected;
  }

  bool mayJoin(const Finding& finding, const std::set<size_t>& affected, const Attempt& attempt) const {
    const auto collides = [&](const Edit& edit) {
      return llvm::any_of(attempt.edits, [&](const Edit& other) { return touches(edit, other); });
    };
    return attempt.units == affected && batchOf(attempt.findings.front()) == batchOf(finding) &&
           !guardsFixes(finding.check) && !failedBatches_.contains(batchOf(finding)) &&
           llvm::none_of(finding.fix->edits, collides);
  }

  bool spendOn(const std::set<size_t>& affected) {
    if (!budget_) return true;
    size_t bytes = 0;
    for (const size_t unit : affected) {
      bytes += kBytesPerParse + kBytesPerKernel * units_[unit].kernels.size();
      for (const std::string& file : units_[unit].sourceFiles)
        if (bytes <= *budget_) bytes += sources_.fileAt(canonicalPath(file)).bytes().size();
    }
    if (bytes > *budget_) return false;
    *budget_ -= bytes;
    return true;
  }

  std::vector<Attempt> plan(bool isOnlySafe) {
    std::vector<Attempt> attempts;
    std::set<size_t> busy;
    for (Finding& finding : candidates()) {
      if (isOnlySafe && !finding.fix->isSafe) continue;
      const std::set<size_t> affected = unitsAffectedBy(*finding.fix);
      auto attempt =
          llvm::find_if(attempts, [&](const Attempt& each) { return mayJoin(finding, affected, each); });
      if (attempt == attempts.end()) {
        if (affected.empty() || llvm::any_of(affected, [&](size_t unit) { return busy.contains(unit); }) ||
            !spendOn(affected))
          continue;
        busy.insert(affected.begin(), affected.end());
        attempt = attempts.insert(attempt, {.units = affected});
      }
      llvm::append_range(attempt->edits, finding.fix->edits);
      attempt->findings.push_back(std::move(finding));
    }
    return attempts;
  }

  void carryOut(llvm::ArrayRef<Attempt> attempts) {
    Overlay overlay = sources_.overlay();
    std::vector<size_t> affected;
    for (const Attempt& attempt : attempts) {
      for (auto& [path, bytes] : sources_.withEdits(attempt.edits))
        overlay[path] = std::move(bytes);
      llvm::append_range(affected, attempt.units);
    }
    const Comparison comparison = comparisonFor(attempts);
    if (!comparison.kernels.empty())
      for (const auto [unit, result] :
           llvm::zip(affected, setting_.relint(affected, sources_.overlay(), comparison)))
        units_[unit].outcomes = std::move(result.outcomes);
    std::vector<LintResult> results = setting_.relint(affected, overlay, comparison);
    llvm::MutableArrayRef<LintResult> rest = results;
    for (const Attempt& attempt : attempts) {
      judge(attempt, rest.take_front(attempt.units.size()));
      rest = rest.drop_front(attempt.units.size());
    }
  }

  void judge(const Attempt& attempt, llvm::MutableArrayRef<LintResult> results) {
    std::string objection;
    for (const auto [unit, result] : llvm::zip(attempt.units, results))
      if (objection.empty()) objection = objectionTo(attempt.findings, units_[unit], result);
    const auto before = llvm::map_to_vector(attempt.units, [&](size_t unit) { return &units_[unit]; });
    for (const Finding& finding : attempt.findings)
      if (objection.empty() && finding.fix->comparison)
        objection = objectionToRewrite(finding, before, results);
    if (objection.empty()) {
      sources_.accept(sources_.withEdits(attempt.edits));
      for (const auto [unit, result] : llvm::zip(attempt.units, results))
        units_[unit] = std::move(result);
      for (const Finding& finding : attempt.findings)
        applied_.insert(identityOf(finding));
    } else if (attempt.findings.size() > 1) {
      failedBatches_.insert(batchOf(attempt.findings.front()));
    } else {
      withdrawn_.insert(versionOf(attempt.findings.front()));
      suspects_[identityOf(attempt.findings.front())] = objection;
    }
  }

  std::vector<LintResult>& units_;
  Sources& sources_;
  const FixSetting& setting_;
  std::optional<size_t> budget_;
  std::map<std::string, std::set<size_t>> readers_;
  std::set<Batch> failedBatches_;
  std::set<std::string> withdrawn_;
  /// With the last objection to each.
  std::map<std::string, std::string> suspects_;
  std::multiset<std::string> applied_;
};

} // namespace

size_t applyFixes(std::vector<LintResult>& units, const FixSetting& setting) {
  Fixer fixer(units, setting);
  fixer.run();
  return fixer.applied();
}

void rehearseFixes(std::vector<LintResult>& units, const FixSetting& setting) {
  std::vector<LintResult> copies = units;
  const Sources unchanged = setting.sources;
  Fixer fixer(copies, setting, kRehearsalBytes);
  fixer.run(/*isOnlySafe=*/true);
  fixer.run();
  setting.sources = unchanged;
  for (LintResult& unit : units)
    for (Finding& finding : unit.findings)
      if (finding.fix) fixer.pronounceOn(finding);
}

} // namespace cudalint
