#pragma once

#include "checks/Check.h"
#include "gpu/Limits.h"
#include "model/results/KernelReports.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

/// One access of one kernel, with what it cost under one launch.
struct MeasuredAccess {
  const Kernel& kernel;
  const Run& run;
  const Access& access;
  const AccessCost& cost;
  const Array& array;
};

/// Adds to the finding that was reported last.
class FindingBuilder {
public:
  FindingBuilder(Finding& finding, const Unit& unit) : finding_(finding), unit_(unit) {}

  FindingBuilder& detail(std::string line);
  FindingBuilder& help(std::string text);
  FindingBuilder& cause(std::string key);
  /// A detail says why there is no fix, or why it is unsafe.
  FindingBuilder& fix(FixOffer offer);
  /// What the time model is to change in that run, to tell the gain.
  FindingBuilder& curedBy(Cure::Kind kind, const Kernel& kernel, const Run& run,
                          std::vector<unsigned> sites = {});
  FindingBuilder& curedBy(Cure::Kind kind, llvm::ArrayRef<MeasuredAccess> accesses);
  /// The fix takes another way than the cure.
  FindingBuilder& fix(FixOffer offer, Cure::Kind kind);
  /// Withdraws the finding if that cure gains less.
  FindingBuilder& onlyForGain(double least = kLeastGain);
  /// Ignored if the place is unknown, already named, or one too many.
  FindingBuilder& note(const Position& position, std::string message);
  /// Names the call in the kernel's own body, if the site is in a helper.
  FindingBuilder& calledFrom(const Site& site);
  FindingBuilder& allocatedAt(std::optional<BufferId> buffer);
  /// Names the launch, or says what was assumed in its place.
  FindingBuilder& launchedAs(const Run& run);

private:
  Finding& finding_;
  const Unit& unit_;
};

/// What a check may read, and where its findings go.
class CheckContext {
public:
  CheckContext(const Check& check, const Unit& unit, std::vector<Finding>& findings)
      : check_(check), unit_(unit), findings_(findings) {}

  const Unit& unit() const { return unit_; }
  const gpu::Limits& limits() const { return gpu::limitsFor(unit_.gpus, unit_.architecture); }

  void forEachRun(llvm::function_ref<void(const Kernel&, const Run&)> visit) const;
  /// Those that were reached, and that the user wrote.
  void forEachMeasuredAccess(MemorySpace space, llvm::function_ref<void(const MeasuredAccess&)> visit) const;

  /// Those that are `wanted`, grouped by launch and array, and within those by `sharesCause`.
  std::vector<std::vector<MeasuredAccess>> groupAccesses(
      MemorySpace space, llvm::function_ref<bool(const MeasuredAccess&)> wanted,
      llvm::function_ref<bool(const MeasuredAccess&, const MeasuredAccess&)> sharesCause = nullptr) const;
  /// The same, grouped by launch and innermost loop.
  std::vector<std::vector<MeasuredAccess>>
  groupByLoop(MemorySpace space, llvm::function_ref<bool(const MeasuredAccess&)> wanted) const;
  /// Adds a note for each further line that a group's accesses stand on.
  void noteOtherLines(FindingBuilder& finding, llvm::ArrayRef<MeasuredAccess> group,
                      const std::string& message) const;

  /// With the kernel's own place where the access has none.
  Expression expressionOf(const Access& access, const Kernel& kernel) const;
  Expression expressionOf(const Operation& operation, const Kernel& kernel) const;
  const Launch* launchOf(const Run& run) const {
    return run.launch ? &unit_.host.launches[*run.launch] : nullptr;
  }

  /// Whether the same launch also runs with other sizes, as in a benchmark that sweeps them.
  bool isOneOfSweep(const Kernel& kernel, const Run& run) const;

  /// A warning, or advice for a check of that group.
  FindingBuilder report(const Range& range, std::string message, const Kernel* kernel = nullptr);
  /// An error, unless it rests on an assumption, which the finding then states.
  FindingBuilder reportFault(const Range& range, std::string message, const std::string& assumption,
                             const Kernel* kernel = nullptr);
  FindingBuilder reportFault(const Range& range, std::string message, const Premises& premises,
                             const Kernel* kernel) {
    return reportFault(range, std::move(message), clausesOf(premises), kernel);
  }
  /// At the access, naming its call; one finding for each line and kernel.
  FindingBuilder reportCost(const MeasuredAccess& measured, std::string message);

private:
  const Check& check_;
  const Unit& unit_;
  std::vector<Finding>& findings_;
};

} // namespace cudalint
