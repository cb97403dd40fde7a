#include "checks/CheckContext.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {

FindingBuilder& FindingBuilder::detail(std::string line) {
  // An assumption stays the last line.
  const bool endsWithAssumption =
      !finding_.details.empty() && llvm::StringRef(finding_.details.back()).starts_with("not certain");
  finding_.details.insert(finding_.details.end() - (endsWithAssumption ? 1 : 0), std::move(line));
  return *this;
}

FindingBuilder& FindingBuilder::help(std::string text) {
  finding_.help = std::move(text);
  return *this;
}

FindingBuilder& FindingBuilder::cause(std::string key) {
  finding_.cause = std::move(key);
  return *this;
}

FindingBuilder& FindingBuilder::fix(FixOffer offer) {
  if (!offer.reason.empty()) detail((offer.fix ? "the fix is unsafe: " : "no fix: ") + offer.reason);
  finding_.fix = std::move(offer.fix);
  return *this;
}

FindingBuilder& FindingBuilder::curedBy(Cure::Kind kind, const Kernel& kernel, const Run& run,
                                        std::vector<unsigned> sites) {
  finding_.cure = {kind, static_cast<unsigned>(&kernel - unit_.kernels.data()),
                   static_cast<unsigned>(&run - kernel.runs.data()), std::move(sites)};
  return *this;
}

FindingBuilder& FindingBuilder::curedBy(Cure::Kind kind, llvm::ArrayRef<MeasuredAccess> accesses) {
  std::vector<unsigned> sites;
  for (const MeasuredAccess& each : accesses)
    sites.push_back(&each.access - each.kernel.accesses.data());
  return curedBy(kind, accesses.front().kernel, accesses.front().run, std::move(sites));
}

FindingBuilder& FindingBuilder::fix(FixOffer offer, Cure::Kind kind) {
  if (offer.fix) finding_.cure->kindOfFix = kind;
  return fix(std::move(offer));
}

FindingBuilder& FindingBuilder::onlyForGain(double least) {
  finding_.cure->leastGain = least;
  return *this;
}

FindingBuilder& FindingBuilder::note(const Position& position, std::string message) {
  const bool isNamed =
      position == finding_.range.begin ||
      llvm::any_of(finding_.notes, [&](const Note& each) { return each.position == position; });
  if (position.isValid() && !isNamed && finding_.notes.size() < Finding::kMaxNotes)
    finding_.notes.push_back({position, std::move(message)});
  return *this;
}

FindingBuilder& FindingBuilder::calledFrom(const Site& site) {
  const auto isElsewhere = [&](const Position& place) {
    return place.line != finding_.range.begin.line || place.file != finding_.range.begin.file;
  };
  if (site.callers.empty()) return *this;
  if (isElsewhere(site.position)) note(site.position, "the access itself is here");
  return isElsewhere(site.outermost()) ? note(site.outermost(), "called from here") : *this;
}

FindingBuilder& FindingBuilder::allocatedAt(std::optional<BufferId> buffer) {
  if (!buffer) return *this;
  const Buffer& allocation = unit_.host.buffers[*buffer];
  return note(allocation.allocatedAt,
              allocation.name.empty() ? "allocated here" : "'" + allocation.name + "' is allocated here");
}

FindingBuilder& FindingBuilder::launchedAs(const Run& run) {
  if (!run.launch) {
    if (llvm::none_of(finding_.details,
                      [](llvm::StringRef line) { return line.contains("no launch is in sight"); }))
      detail("no launch is in sight, so blocks of " + run.block.str() + " are assumed; --block sets them");
    return *this;
  }
  return note(unit_.host.launches[*run.launch].range.begin,
              llvm::formatv("launched here with grid {0} and block {1}{2}", run.grid.str(), run.block.str(),
                            run.values.empty() ? "" : ", when " + run.values));
}

void CheckContext::forEachRun(llvm::function_ref<void(const Kernel&, const Run&)> visit) const {
  for (const Kernel& kernel : unit_.kernels)
    for (const Run& run : kernel.runs)
      visit(kernel, run);
}

void CheckContext::forEachMeasuredAccess(MemorySpace space,
                                         llvm::function_ref<void(const MeasuredAccess&)> visit) const {
  forEachRun([&](const Kernel& kernel, const Run& run) {
    if (!run.costs) return;
    for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses))
      if (cost.requests > 0 && !access.isBulk && cost.array != 0 && run.arrays[cost.array].space == space)
        visit({kernel, run, access, cost, run.arrays[cost.array]});
  });
}

std::vector<std::vector<MeasuredAccess>> CheckContext::groupAccesses(
    MemorySpace space, llvm::function_ref<bool(const MeasuredAccess&)> wanted,
    llvm::function_ref<bool(const MeasuredAccess&, const MeasuredAccess&)> sharesCause) const {
  std::vector<std::vector<MeasuredAccess>> groups;
  forEachMeasuredAccess(space, [&](const MeasuredAccess& measured) {
    if (!wanted(measured)) return;
    const auto same = llvm::find_if(groups, [&](const std::vector<MeasuredAccess>& group) {
      return &group.front().array == &measured.array &&
             (!sharesCause || sharesCause(group.front(), measured));
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(measured);
  });
  return groups;
}

std::vector<std::vector<MeasuredAccess>>
CheckContext::groupByLoop(MemorySpace space, llvm::function_ref<bool(const MeasuredAccess&)> wanted) const {
  llvm::MapVector<std::pair<const Run*, unsigned>, std::vector<MeasuredAccess>> groups;
  forEachMeasuredAccess(space, [&](const MeasuredAccess& measured) {
    if (wanted(measured)) groups[{&measured.run, measured.access.loop}].push_back(measured);
  });
  const auto each = llvm::make_second_range(groups);
  return {each.begin(), each.end()};
}

void CheckContext::noteOtherLines(FindingBuilder& finding, llvm::ArrayRef<MeasuredAccess> group,
                                  const std::string& message) const {
  std::set lines{group.front().access.site.position.line};
  for (const MeasuredAccess& other : group)
    if (lines.insert(other.access.site.position.line).second)
      finding.note(expressionOf(other.access, other.kernel).range.begin, message);
}

Expression CheckContext::expressionOf(const Access& access, const Kernel& kernel) const {
  if (!access.site.position.isValid()) return {.range = kernel.range};
  // `*p` or `a.x += b.x` in a helper says nothing of which element is meant; its call does.
  Expression expression = cudalint::expressionOf(access, unit_.source);
  for (const Position& caller : access.site.callers) {
    if (expression.isIndexed) break;
    Expression call = unit_.source.expressionAt(
        caller, access.op == AccessOp::Load ? ExpressionRole::Read : ExpressionRole::Written);
    if (call.isIndexed) expression = std::move(call);
  }
  // Nor does the wrapper of an instruction, which all kernels share.
  if (!expression.isIndexed && !access.site.callers.empty() &&
      (access.queue != AsyncQueue::None || access.isMatrixRow))
    return {.range = unit_.source.expressionAt(access.site.outermost(), ExpressionRole::Call).range};
  return expression;
}

Expression CheckContext::expressionOf(const Operation& operation, const Kernel& kernel) const {
  if (!operation.site.position.isValid()) return {.range = kernel.range};
  const ExpressionRole role = operation.kind == Operation::Kind::Branch       ? ExpressionRole::Condition
                              : operation.kind == Operation::Kind::Arithmetic ? ExpressionRole::Arithmetic
                                                                              : ExpressionRole::Call;
  return unit_.source.expressionAt(operation.site.position, role);
}

bool CheckContext::isOneOfSweep(const Kernel& kernel, const Run& run) const {
  return run.launch && llvm::any_of(kernel.runs, [&](const Run& other) {
           return other.launch && other.launch != run.launch && other.block != run.block &&
                  launchOf(other)->range == launchOf(run)->range &&
                  launchOf(other)->callers.size() == launchOf(run)->callers.size() &&
                  other.block.count() % 32 == 0;
         });
}

FindingBuilder CheckContext::report(const Range& range, std::string message, const Kernel* kernel) {
  findings_.push_back({.check = std::string(check_.name),
                       .severity = check_.group == CheckGroup::Advice ? Severity::Advice : Severity::Warning,
                       .range = range,
                       .kernel = kernel ? kernel->name : "",
                       .message = std::move(message)});
  return {findings_.back(), unit_};
}

FindingBuilder CheckContext::reportFault(const Range& range, std::string message,
                                         const std::string& assumption, const Kernel* kernel) {
  FindingBuilder builder = report(range, std::move(message), kernel);
  std::string doubt = assumption;
  if (kernel && !kernel->assumedArguments.empty())
    doubt += (doubt.empty() ? "" : "; ") +
             ("the template is never instantiated, so " + kernel->assumedArguments + " is assumed");
  if (doubt.empty())
    findings_.back().severity = Severity::Error;
  else
    builder.detail("not certain: " + doubt);
  return builder;
}

FindingBuilder CheckContext::reportCost(const MeasuredAccess& measured, std::string message) {
  const Site& site = measured.access.site;
  const Range range = expressionOf(measured.access, measured.kernel).range;
  FindingBuilder builder = report(range, std::move(message), &measured.kernel);
  builder.calledFrom(site).cause(std::to_string(range.begin.line) + "/" +
                                 std::to_string(measured.kernel.range.begin.line));
  return builder;
}

} // namespace cudalint
