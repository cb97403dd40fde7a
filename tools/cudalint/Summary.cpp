#include "Summary.h"

#include "report/KernelFacts.h"
#include "report/Printable.h"
#include "report/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <map>
#include <set>

namespace cudalint {
namespace {

using report::counted;

std::string kernelTally(llvm::ArrayRef<KernelReport> kernels) {
  const size_t partial = std::ranges::count(kernels, KernelStatus::Partial, &KernelReport::status);
  const size_t skipped = std::ranges::count(kernels, KernelStatus::Skipped, &KernelReport::status);
  std::string tally = counted(kernels.size() - skipped, "kernel") + " examined";
  if (partial != 0) tally += " (" + std::to_string(partial) + " in part)";
  if (skipped != 0) tally += ", " + std::to_string(skipped) + " skipped";
  return tally;
}

std::string findingTally(llvm::ArrayRef<Finding> findings) {
  const auto count = [&](Severity severity) {
    return std::ranges::count(findings, severity, &Finding::severity);
  };
  std::vector<std::string> parts;
  if (const size_t errors = count(Severity::Error)) parts.push_back(counted(errors, "error"));
  if (const size_t warnings = count(Severity::Warning)) parts.push_back(counted(warnings, "warning"));
  if (const size_t advice = count(Severity::Advice)) parts.push_back(counted(advice, "piece") + " of advice");
  return parts.empty() ? "no findings" : llvm::join(parts, ", ");
}

void printPartialKernels(llvm::ArrayRef<KernelReport> kernels, const OutputOptions& options,
                         llvm::raw_ostream& out) {
  constexpr size_t kMostShown = 10;
  size_t count = 0;
  for (const KernelReport& kernel : kernels) {
    if (kernel.status != KernelStatus::Partial || ++count > kMostShown) continue;
    const Position& place =
        kernel.coverage.gaps.empty() ? kernel.position : kernel.coverage.gaps.front().position;
    out << printable(displayPosition(place, options) + ": '" + kernel.name +
                     "' was examined in part: " + kernel.reason)
        << '\n';
  }
  if (count > kMostShown) out << "... and " << count - kMostShown << " more; --format json lists them all.\n";
}

void printProofs(llvm::ArrayRef<KernelReport> kernels, const OutputOptions& options, llvm::raw_ostream& out) {
  constexpr size_t kMostShown = 10;
  std::array<size_t, 2> proved{};
  size_t tried = 0;
  size_t unknown = 0;
  for (const KernelReport& kernel : kernels) {
    if (!kernel.proofs) continue;
    ++tried;
    for (const auto [index, proof] :
         llvm::enumerate(std::array{&kernel.proofs->races, &kernel.proofs->bounds})) {
      proved[index] += proof->status == ProofStatus::Proved ? 1 : 0;
      if (proof->status == ProofStatus::Unknown && ++unknown <= kMostShown)
        out << printable(displayPosition(kernel.position, options) + ": " +
                         (index == 0 ? "races" : "bounds") + " of '" + kernel.name + "' are " +
                         report::describeProof(*proof, options))
            << '\n';
    }
  }
  if (unknown > kMostShown) out << "... and " << unknown - kMostShown << " more; --report lists them all.\n";
  if (tried != 0)
    out << counted(tried, "kernel") << ": " << proved[0] << " proved race-free, " << proved[1]
        << " in bounds.\n";
}

/// By the time that they save, one for each kernel. A lone finding has told its gain already.
void printBestChanges(llvm::ArrayRef<Finding> findings, const OutputOptions& options,
                      llvm::raw_ostream& out) {
  constexpr size_t kMostShown = 3;
  constexpr double kLeastGain = 1.1;
  std::vector<const Finding*> best;
  for (const Finding& finding : findings)
    if (finding.gain && finding.gain->factor >= kLeastGain) best.push_back(&finding);
  if (best.empty() || findings.size() < 2) return;
  std::ranges::stable_sort(best, std::greater(),
                           [](const Finding* each) { return each->gain->savedMicroseconds; });
  out << "Most to gain:\n";
  std::set<std::string> kernels;
  for (const Finding* finding : best)
    if (kernels.size() < kMostShown && kernels.insert(finding->kernel).second)
      out << printable(llvm::formatv("  {0}: {1} in '{2}', about {3:F1}x, {4} a launch",
                                     displayPosition(finding->range.begin, options), finding->check,
                                     finding->kernel, finding->gain->factor,
                                     durationOf(finding->gain->savedMicroseconds))
                           .str())
          << '\n';
}

/// Names the kernel whose guessed launch the most findings rest on.
void printLaunchHint(const LintResult& result, llvm::raw_ostream& out) {
  std::map<std::string_view, size_t> findingsOf;
  for (const Finding& finding : result.findings)
    ++findingsOf[finding.kernel];
  const KernelReport* chosen = nullptr;
  size_t most = 0;
  for (const KernelReport& kernel : result.kernels)
    if (kernel.launch && kernel.coverage.isLaunchGuessed && findingsOf[kernel.name] > most) {
      chosen = &kernel;
      most = findingsOf[kernel.name];
    }
  if (!chosen || !chosen->launch) return;
  const auto listOf = [](const Dim3& size) {
    return llvm::formatv("[{0}, {1}, {2}]", size.x, size.y, size.z).str();
  };
  const std::string name = printable(llvm::StringRef(chosen->name).split('<').first.str());
  out << "The launch of '" << name << "' was guessed. Put its real sizes in .cudalint.yaml:\n  launches: {\""
      << name << "\": {block: " << listOf(chosen->launch->block) << ", grid: " << listOf(chosen->launch->grid)
      << "}}\n";
}

/// Findings that one fix cures count once.
size_t countFixes(llvm::ArrayRef<Finding> findings, llvm::function_ref<bool(const Fix&)> isCounted) {
  std::set<std::pair<Range, std::string>> firstEdits;
  for (const Finding& each : findings)
    if (each.fix && isCounted(*each.fix))
      firstEdits.emplace(each.fix->edits.front().range, each.fix->edits.front().text);
  return firstEdits.size();
}

void printFixable(llvm::ArrayRef<Finding> findings, llvm::raw_ostream& out) {
  const size_t safe = countFixes(findings, [](const Fix& fix) { return fix.isVerified && fix.isSafe; });
  const size_t unsafe = countFixes(findings, [](const Fix& fix) { return fix.isVerified && !fix.isSafe; });
  if (safe != 0) out << safe << " fixable with --fix" << (unsafe != 0 ? ", and " : ".\n");
  if (unsafe != 0) out << unsafe << (safe != 0 ? " more" : " fixable") << " with --fix --unsafe-fixes.\n";
  const size_t untried = countFixes(findings, [](const Fix& fix) { return !fix.isVerified; });
  const bool areSomeUnsafe =
      countFixes(findings, [](const Fix& fix) { return !fix.isVerified && !fix.isSafe; }) != 0;
  if (untried != 0)
    out << untried << (untried == 1 ? " fix was" : " fixes were") << " not tried; --diff"
        << (areSomeUnsafe ? " --unsafe-fixes" : "") << " shows what would apply.\n";
}

} // namespace

void printAppliedFixes(const FixResult& outcome, bool isDiff, llvm::raw_ostream& out) {
  if (outcome.changes.size() == outcome.unsavedFiles) return;
  out << (isDiff ? "Would fix " : "Fixed ") << counted(outcome.fixes, "finding") << " in "
      << counted(outcome.changes.size(), "file");
  if (outcome.unsavedFiles != 0) out << ", " << outcome.unsavedFiles << " of which could not be saved";
  out << (isDiff ? "; what would remain:\n" : "; what remains:\n");
}

void printSummary(const LintResult& result, size_t files, const OutputOptions& options,
                  llvm::raw_ostream& out) {
  printPartialKernels(result.kernels, options, out);
  printBestChanges(result.findings, options, out);
  printProofs(result.kernels, options, out);
  printLaunchHint(result, out);
  out << counted(files, "file") << ", " << kernelTally(result.kernels) << ": "
      << findingTally(result.findings);
  if (result.baselined != 0) out << "; " << result.baselined << " in the baseline";
  if (!result.failures.empty()) out << "; " << counted(result.failures.size(), "failure");
  out << ".\n";
  printFixable(result.findings, out);
  if (!result.kernels.empty() && result.leavesAdviceOut)
    out << "Advice was left out; --select all shows it.\n";
}

} // namespace cudalint
