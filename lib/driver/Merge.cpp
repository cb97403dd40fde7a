#include "driver/Merge.h"

#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <set>

namespace cudalint {
namespace {

using KernelKey = std::pair<Position, std::string>;

KernelKey keyOf(const KernelReport& kernel) { return {kernel.position, kernel.name}; }

/// Through links, two units can know one header by two paths. The first that is met stands for both.
void unifyPaths(std::vector<LintResult>& units) {
  llvm::StringMap<std::string> firstPathOfFile;
  llvm::StringMap<std::string> unified;
  const auto unify = [&](Position& position) {
    const auto [known, isNew] = unified.try_emplace(position.file);
    if (isNew)
      known->second = firstPathOfFile.try_emplace(canonicalPath(position.file), position.file).first->second;
    position.file = known->second;
  };
  for (LintResult& unit : units) {
    for (KernelReport& kernel : unit.kernels) {
      unify(kernel.position);
      if (kernel.launch) unify(kernel.launch->position);
      for (AccessReport& access : kernel.accesses)
        unify(access.range.begin);
      for (GapReport& gap : kernel.coverage.gaps)
        unify(gap.position);
    }
    for (Finding& finding : unit.findings) {
      unify(finding.range.begin);
      for (Note& note : finding.notes)
        unify(note.position);
    }
  }
}

/// An instantiation also counts under its template's bare name, which is all that a unit that failed to
/// instantiate it can give.
std::set<KernelKey> examinedKernels(const std::vector<LintResult>& units) {
  std::set<KernelKey> examined;
  for (const LintResult& unit : units)
    for (const KernelReport& kernel : unit.kernels) {
      if (kernel.status == KernelStatus::Skipped) continue;
      examined.insert(keyOf(kernel));
      examined.emplace(kernel.position, llvm::StringRef(kernel.name).split('<').first);
    }
  return examined;
}

bool saysNotAnalyzed(const Finding& finding, const KernelReport& kernel) {
  if (finding.check != "not-analyzed" || kernel.status != KernelStatus::Skipped) return false;
  const Position& place = finding.range.begin;
  return finding.kernel == kernel.name ||
         (place.file == kernel.position.file && place.line == kernel.position.line);
}

void dropNeedlessSkips(LintResult& unit, const std::set<KernelKey>& examined) {
  const auto isNeedless = [&](const KernelReport& kernel) {
    return kernel.status == KernelStatus::Skipped && examined.contains(keyOf(kernel));
  };
  llvm::erase_if(unit.findings, [&](const Finding& finding) {
    const auto subjects = llvm::make_filter_range(
        unit.kernels, [&](const KernelReport& kernel) { return saysNotAnalyzed(finding, kernel); });
    return !subjects.empty() && llvm::all_of(subjects, isNeedless);
  });
  llvm::erase_if(unit.kernels, isNeedless);
}

/// The fuller examination is the better one, and then that under a launch from the source.
bool isBetter(const KernelReport& a, const KernelReport& b) {
  const auto rank = [](const KernelReport& kernel) {
    return std::pair{kernel.status, !(kernel.launch && kernel.launch->position.isValid())};
  };
  return rank(a) < rank(b);
}

std::optional<Proofs> jointProofsOf(const KernelReport& a, const KernelReport& b) {
  const auto isLaunched = [](const KernelReport& kernel) {
    // A partial kernel may have a launch that was lost.
    return !kernel.launch || kernel.launch->position.isValid() || kernel.status == KernelStatus::Partial;
  };
  if (!a.proofs || !b.proofs || isLaunched(a) != isLaunched(b))
    return isLaunched(a) && a.proofs ? a.proofs : b.proofs;
  Proofs joint = *a.proofs;
  for (Proof Proofs::* part : {&Proofs::races, &Proofs::bounds})
    if (((*b.proofs).*part).status > (joint.*part).status) joint.*part = (*b.proofs).*part;
  for (const std::string& assumption : b.proofs->assumptions)
    if (!llvm::is_contained(joint.assumptions, assumption)) joint.assumptions.push_back(assumption);
  joint.provedArrayAccesses = std::min(joint.provedArrayAccesses, b.proofs->provedArrayAccesses);
  return joint;
}

void dropRepeats(std::vector<std::string>& lines) {
  llvm::StringSet<> seen;
  llvm::erase_if(lines, [&](const std::string& line) { return !seen.insert(line).second; });
}

} // namespace

void restrictTo(LintResult& unit, llvm::ArrayRef<std::string> files, const std::string& includer) {
  const llvm::StringSet<> wanted(llvm::from_range, llvm::map_range(files, canonicalPath));
  const auto isWanted = [&](const Position& place) { return wanted.contains(canonicalPath(place.file)); };
  llvm::erase_if(unit.kernels, [&](const KernelReport& kernel) { return !isWanted(kernel.position); });
  llvm::erase_if(unit.findings, [&](const Finding& finding) {
    if (isWanted(finding.range.begin)) return false;
    return canonicalPath(finding.range.begin.file) == canonicalPath(includer) ||
           std::ranges::find(unit.kernels, finding.kernel, &KernelReport::name) == unit.kernels.end();
  });
  for (Finding& finding : unit.findings)
    if (finding.fix &&
        !llvm::all_of(finding.fix->edits, [&](const Edit& edit) { return isWanted(edit.range.begin); }))
      finding.fix.reset();
}

LintResult mergeResults(std::vector<LintResult> units) {
  unifyPaths(units);
  const std::set<KernelKey> examined = examinedKernels(units);
  std::map<KernelKey, KernelReport> kernels;
  LintResult merged;
  for (LintResult& unit : units) {
    dropNeedlessSkips(unit, examined);
    for (KernelReport& kernel : unit.kernels) {
      const auto [slot, isNew] = kernels.try_emplace(keyOf(kernel));
      // A header's kernel is proved only if it is so in each unit that launches it.
      const std::optional<Proofs> proofs = isNew ? kernel.proofs : jointProofsOf(slot->second, kernel);
      if (isNew || isBetter(kernel, slot->second)) slot->second = std::move(kernel);
      slot->second.proofs = proofs;
    }
    llvm::move(unit.findings, std::back_inserter(merged.findings));
    llvm::move(unit.remarks, std::back_inserter(merged.remarks));
    llvm::move(unit.explanations, std::back_inserter(merged.explanations));
    llvm::move(unit.dumps, std::back_inserter(merged.dumps));
    llvm::move(unit.failures, std::back_inserter(merged.failures));
  }
  llvm::move(llvm::make_second_range(kernels), std::back_inserter(merged.kernels));
  mergeFindings(merged.findings);
  dropRepeats(merged.remarks);
  dropRepeats(merged.failures);
  return merged;
}

} // namespace cudalint
