// Fixing goes in rounds. A round makes attempts that share no unit, lints the units that read an edited file,
// and keeps each attempt that holds in all of them. An attempt is one fix, so that blame is exact; only
// fixes for speed of one check and file go together, until such a batch fails.
#include "driver/fix/Fixer.h"

#include "driver/Merge.h"
#include "driver/fix/Verdict.h"
#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// Ends the work should two fixes undo each other.
constexpr unsigned kMostRounds = 200;

struct Attempt {
  std::vector<Finding> findings;
  std::vector<Edit> edits;
  std::set<size_t> units;
};

using Batch = std::pair<std::string, std::string>;

Batch batchOf(const Finding& finding) { return {finding.check, finding.range.begin.file}; }

/// Stays the same when other fixes move the finding's line.
std::string identityOf(const Finding& finding) {
  std::string identity =
      finding.check + '\n' + canonicalPath(finding.range.begin.file) + '\n' + finding.kernel;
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

class Fixer {
public:
  Fixer(std::vector<LintResult>& units, Sources& sources, llvm::function_ref<bool(const Finding&)> wanted,
        Relint relint)
      : units_(units), sources_(sources), wanted_(wanted), relint_(relint) {
    for (const auto [index, unit] : llvm::enumerate(units))
      for (const std::string& file : unit.sourceFiles)
        readers_[canonicalPath(file)].insert(index);
  }

  size_t run() {
    for (unsigned round = 0; round < kMostRounds; ++round) {
      const std::vector<Attempt> attempts = plan();
      if (attempts.empty()) break;
      carryOut(attempts);
    }
    return applied_;
  }

private:
  /// Faults come first, since their cure may change what is slow. Fixes that failed on an earlier version of
  /// the file come last, so that they are mostly tried only once more.
  std::vector<Finding> candidates() {
    std::vector<LintResult> fixable;
    for (LintResult& unit : units_) {
      for (Finding& finding : unit.findings)
        if (finding.fix && withdrawn_.contains(versionOf(finding))) finding.fix.reset();
      fixable.push_back({.findings = unit.findings});
    }
    std::vector<Finding> findings = mergeResults(std::move(fixable)).findings;
    for (Finding& finding : findings)
      sources_.locateFix(finding);
    llvm::erase_if(findings, [&](const Finding& finding) { return !finding.fix || !wanted_(finding); });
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

  std::vector<Attempt> plan() {
    std::vector<Attempt> attempts;
    std::set<size_t> busy;
    for (Finding& finding : candidates()) {
      const std::set<size_t> affected = unitsAffectedBy(*finding.fix);
      auto attempt =
          llvm::find_if(attempts, [&](const Attempt& each) { return mayJoin(finding, affected, each); });
      if (attempt == attempts.end()) {
        if (affected.empty() || llvm::any_of(affected, [&](size_t unit) { return busy.contains(unit); }))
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
    std::vector<LintResult> results = relint_(affected, overlay);
    llvm::MutableArrayRef<LintResult> rest = results;
    for (const Attempt& attempt : attempts) {
      judge(attempt, rest.take_front(attempt.units.size()));
      rest = rest.drop_front(attempt.units.size());
    }
  }

  void judge(const Attempt& attempt, llvm::MutableArrayRef<LintResult> results) {
    const bool holds = llvm::all_of(llvm::zip(attempt.units, results), [&](const auto& pair) {
      return fixesHold(attempt.findings, units_[std::get<0>(pair)], std::get<1>(pair));
    });
    if (holds) {
      sources_.accept(sources_.withEdits(attempt.edits));
      for (const auto [unit, result] : llvm::zip(attempt.units, results))
        units_[unit] = std::move(result);
      applied_ += attempt.findings.size();
    } else if (attempt.findings.size() > 1) {
      failedBatches_.insert(batchOf(attempt.findings.front()));
    } else {
      withdrawn_.insert(versionOf(attempt.findings.front()));
      suspects_.insert(identityOf(attempt.findings.front()));
    }
  }

  std::vector<LintResult>& units_;
  Sources& sources_;
  llvm::function_ref<bool(const Finding&)> wanted_;
  Relint relint_;
  std::map<std::string, std::set<size_t>> readers_;
  std::set<Batch> failedBatches_;
  std::set<std::string> withdrawn_;
  std::set<std::string> suspects_;
  size_t applied_ = 0;
};

} // namespace

size_t applyFixes(std::vector<LintResult>& units, Sources& sources,
                  llvm::function_ref<bool(const Finding&)> wanted, Relint relint) {
  return Fixer(units, sources, wanted, relint).run();
}

} // namespace cudalint
