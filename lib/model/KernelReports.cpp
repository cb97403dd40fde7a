#include "model/KernelReports.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// Inlining makes one access of the source several; they are one row, weighted by their requests.
struct Row {
  AccessReport report;
  AccessCost total;
  double worstRatio = 0;
};

void addTo(Row& row, const AccessCost& cost) {
  row.total.requests += cost.requests;
  row.total.dataRequests += cost.dataRequests;
  row.total.transactions += cost.transactions;
  row.total.idealTransactions += cost.idealTransactions;
  if (cost.samples.empty() || cost.transactions <= row.worstRatio * cost.idealTransactions) return;
  row.worstRatio = cost.transactions / cost.idealTransactions;
  row.report.sample = cost.samples.front();
}

void addCosts(const Kernel& kernel, const Run& run, const Unit& unit, KernelReport& report) {
  const Costs& costs = *run.costs;
  const double threads = static_cast<double>(run.grid.count()) * static_cast<double>(run.block.count());
  report.flopsPerThread = costs.flops / threads;
  std::map<std::tuple<Position, AccessOp, MemorySpace, unsigned>, Row> rows;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, costs.accesses)) {
    const MemorySpace space = cost.array != 0 ? run.arrays[cost.array].space : access.space;
    if (space == MemorySpace::Global)
      report.globalBytesPerThread += cost.lanes * access.requestBytes / threads;
    const bool staysInRegisters = space == MemorySpace::Local && !access.hasRuntimeIndex;
    if (access.requestBytes == 0 || access.isBulk || staysInRegisters || !access.site.position.isValid())
      continue;
    const Expression expression = expressionOf(access, unit.source);
    Row& row =
        rows.try_emplace({expression.range.begin, access.op, space, access.requestBytes},
                         Row{{expression.range, expression.text, space, access.op, access.requestBytes}})
            .first->second;
    addTo(row, cost);
  }
  for (Row& row : llvm::make_second_range(rows)) {
    row.report.requestsPerWarp = row.total.requests / costs.warps;
    if (row.total.isMeasured() && row.report.space != MemorySpace::Local) {
      row.report.perRequest = row.total.perRequest();
      row.report.ideal = row.total.idealPerRequest();
    }
    report.accesses.push_back(std::move(row.report));
  }
}

} // namespace

Expression expressionOf(const Access& access, const SourceIndex& source) {
  const ExpressionRole role = access.op == AccessOp::Load    ? ExpressionRole::Read
                              : access.op == AccessOp::Store ? ExpressionRole::Written
                                                             : ExpressionRole::Call;
  return source.expressionAt(access.site.position, role);
}

KernelReport reportOf(const Kernel& kernel, const Unit& unit) {
  KernelReport report{.name = kernel.name,
                      .position = kernel.range.begin,
                      .status = kernel.status,
                      .reason = kernel.reason,
                      .architecture = unit.architecture,
                      .staticSharedBytes = kernel.staticSharedBytes,
                      .resources = kernel.resources};
  const auto measured = llvm::find_if(kernel.runs, [](const Run& run) { return run.costs.has_value(); });
  if (measured == kernel.runs.end()) return report;
  report.launch = {measured->launch ? unit.host.launches[*measured->launch].range.begin : Position(),
                   measured->grid, measured->block, measured->sharedBytes, measured->values};
  addCosts(kernel, *measured, unit, report);
  return report;
}

} // namespace cudalint
