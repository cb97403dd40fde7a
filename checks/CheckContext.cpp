#include "checks/CheckContext.h"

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

FindingBuilder& FindingBuilder::note(const Position& position, std::string message) {
  const bool isNamed =
      position == finding_.range.begin ||
      llvm::any_of(finding_.notes, [&](const Note& each) { return each.position == position; });
  if (position.isValid() && !isNamed && finding_.notes.size() < Finding::kMaxNotes)
    finding_.notes.push_back({position, std::move(message)});
  return *this;
}

FindingBuilder& FindingBuilder::calledFrom(const Site& site) {
  return site.callers.empty() ? *this : note(site.outermost(), "called from here");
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

Expression CheckContext::expressionOf(const Access& access, const Kernel& kernel) const {
  return access.site.position.isValid() ? cudalint::expressionOf(access, unit_.source)
                                        : Expression{.range = kernel.range};
}

Expression CheckContext::expressionOf(const Operation& operation, const Kernel& kernel) const {
  if (!operation.site.position.isValid()) return {.range = kernel.range};
  const ExpressionRole role = operation.kind == Operation::Kind::Branch       ? ExpressionRole::Condition
                              : operation.kind == Operation::Kind::Arithmetic ? ExpressionRole::Arithmetic
                                                                              : ExpressionRole::Call;
  return unit_.source.expressionAt(operation.site.position, role);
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
  FindingBuilder builder =
      report(expressionOf(measured.access, measured.kernel).range, std::move(message), &measured.kernel);
  builder.calledFrom(site).cause(std::to_string(site.position.line) + "/" +
                                 std::to_string(measured.kernel.range.begin.line));
  return builder;
}

} // namespace cudalint
