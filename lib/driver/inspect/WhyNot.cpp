#include "driver/inspect/WhyNot.h"

#include "analysis/triage/Rules.h"
#include "driver/inspect/Describe.h"
#include "frontend/setup/Paths.h"
#include "model/results/KernelReports.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

constexpr size_t kMostTrialsShown = 12;

class Explainer {
public:
  Explainer(const Unit& unit, const Position& line)
      : unit_(unit), line_(line), file_(canonicalPath(line.file)) {}

  std::vector<std::string> explain() {
    for (const Kernel& kernel : unit_.kernels)
      explain(kernel);
    return std::move(lines_);
  }

private:
  bool isInFile(const Position& place) {
    const auto [known, isNew] = isInFile_.try_emplace(place.file);
    return isNew ? known->second = canonicalPath(place.file) == file_ : known->second;
  }
  bool isOnLine(const Position& place) { return place.line == line_.line && isInFile(place); }
  bool isOnLine(const Site& site) {
    return isOnLine(site.position) ||
           llvm::any_of(site.callers, [&](const Position& call) { return isOnLine(call); });
  }

  void explain(const Kernel& kernel) {
    std::set<SiteId> sites;
    for (const auto [id, access] : llvm::enumerate(kernel.accesses))
      if (!access.isImplicit && isOnLine(access.site)) sites.insert(SiteId::access(id));
    for (const auto [id, operation] : llvm::enumerate(kernel.operations))
      if (isOnLine(operation.site)) sites.insert(SiteId::operation(id));
    const bool isLaunchedHere = llvm::any_of(kernel.runs, [&](const Run& run) { return isLaunch(run); });
    const bool mayBeInside = kernel.status == KernelStatus::Skipped && isInFile(kernel.range.begin) &&
                             kernel.range.begin.line <= line_.line;
    if (sites.empty() && !isLaunchedHere && !mayBeInside && !isOnLine(kernel.range.begin)) return;

    lines_.push_back(describePlace(line_) + ": in '" + kernel.name + "':");
    if (kernel.status == KernelStatus::Skipped)
      return lines_.push_back("  it was not analyzed: " + kernel.reason);
    tellAccesses(kernel, sites);
    tellTrials(kernel, sites);
    tellRulings(kernel, sites);
    for (const LedgerEntry& gap : kernel.ledger.gaps)
      if (gap.kind != GapKind::NeverRan && gap.kind != GapKind::UnknownLength)
        lines_.push_back("  not checked: " + gap.reason + " (" + describePlace(positionOf(gap, kernel)) +
                         ")");
  }

  bool isLaunch(const Run& run) {
    return run.launch && isOnLine(unit_.host.launches[*run.launch].range.begin);
  }

  void tellAccesses(const Kernel& kernel, const std::set<SiteId>& sites) {
    llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> told;
    for (const SiteId site : sites) {
      if (!site.isAccess) continue;
      const Access& access = kernel.accesses[site.index];
      const AccessCoverage& covered = kernel.ledger.accesses[site.index];
      const std::string text = expressionOf(access, unit_.source).text;
      const char* fate =
          !covered.hasRun ? covered.isMissed ? "never ran, and was not shown to be dead"
                                             : "cannot run under the launches in sight"
          : covered.isSized
              ? "ran, and was held against a known or inferred length"
              : "ran, but its length is not known or its index is loaded, so its bounds were not checked";
      told.insert(llvm::formatv("  the {0} {1}{2} {3}", nameOf(access.space), nameOf(access.op),
                                text.empty() ? "" : " '" + text + "'", fate));
    }
    llvm::append_range(lines_, told);
  }

  void tellTrials(const Kernel& kernel, const std::set<SiteId>& sites) {
    const bool hasAccess = llvm::any_of(sites, std::mem_fn(&SiteId::isAccess));
    size_t shown = 0;
    for (const Run& run : kernel.runs) {
      if (run.log->blocks.empty() || ++shown > kMostTrialsShown) continue;
      const bool getsHere =
          llvm::any_of(run.log->reached, [&](AccessId id) { return sites.contains(SiteId::access(id)); });
      lines_.push_back("  tried " + describeTrial(run) +
                       (!hasAccess || getsHere || run.log->reached.empty() ? "" : "; no thread got here"));
    }
    if (shown > kMostTrialsShown)
      lines_.push_back("  and " + std::to_string(shown - kMostTrialsShown) + " more runs");
  }

  void tellRulings(const Kernel& kernel, const std::set<SiteId>& sites) {
    std::set<std::string> told;
    std::set<std::string> explained;
    for (const Run& run : kernel.runs)
      for (const Ruling& ruling : run.log->rulings) {
        if (!isLaunch(run) && llvm::none_of(ruling.sites, [&](SiteId site) { return sites.contains(site); }))
          continue;
        const std::string text = describeRuling(ruling, kernel, line_.line);
        if (told.insert(text).second) lines_.push_back("  found " + text);
        for (const RuleSummary& rule : triageRules())
          if (rule.name == ruling.droppedBy && explained.insert(ruling.droppedBy).second)
            lines_.push_back("    " + std::string(rule.reason));
      }
    if (told.empty()) lines_.emplace_back("  found no fault");
  }

  const Unit& unit_;
  const Position& line_;
  std::string file_;
  llvm::StringMap<bool> isInFile_;
  std::vector<std::string> lines_;
};

} // namespace

std::vector<std::string> explainLine(const Unit& unit, const Position& line) {
  return Explainer(unit, line).explain();
}

} // namespace cudalint
