#include "model/results/KernelReports.h"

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
  std::map<std::tuple<Position, AccessOp, MemorySpace, unsigned>, Row> rows;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, costs.accesses)) {
    const MemorySpace space = cost.array != 0 ? run.arrays[cost.array].space : access.space;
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

/// An access of the source has run if any of its inlined copies has, and is dead only if all are.
void countAccesses(const Kernel& kernel, CoverageReport& report) {
  std::map<std::pair<Position, AccessOp>, AccessCoverage> rows;
  for (const auto [access, covered] : llvm::zip(kernel.accesses, kernel.ledger.accesses)) {
    if (access.isImplicit) continue;
    AccessCoverage& row =
        rows.try_emplace({access.site.position, access.op}, false, false, true).first->second;
    row = {row.hasRun || covered.hasRun, row.isMissed || covered.isMissed,
           row.isSized && (covered.isSized || !covered.hasRun)};
  }
  report.accesses = rows.size();
  for (const AccessCoverage& row : llvm::make_second_range(rows)) {
    report.reached += row.hasRun ? 1 : 0;
    report.dead += !row.hasRun && !row.isMissed ? 1 : 0;
    report.sized += row.hasRun && row.isSized ? 1 : 0;
  }
}

CoverageReport coverageOf(const Kernel& kernel) {
  CoverageReport report;
  countAccesses(kernel, report);
  if (kernel.status == KernelStatus::Skipped)
    report.gaps.push_back({kernel.obstaclePosition.isValid() ? kernel.obstaclePosition : kernel.range.begin,
                           kernel.reason, true});
  std::set<std::pair<Position, std::string>> told;
  for (const LedgerEntry& gap : kernel.ledger.gaps)
    if (const Position place = positionOf(gap, kernel); told.emplace(place, gap.reason).second)
      report.gaps.push_back({place, gap.reason, gap.makesPartial()});
  report.isLaunchGuessed = llvm::is_contained(
      llvm::map_range(kernel.ledger.gaps, std::mem_fn(&LedgerEntry::kind)), GapKind::GuessedLaunch);
  return report;
}

} // namespace

Position positionOf(const LedgerEntry& gap, const Kernel& kernel) {
  const Position& place = gap.site ? kernel.siteOf(*gap.site).position : gap.position;
  return place.isValid() ? place : kernel.range.begin;
}

Expression expressionOf(const Access& access, const SourceIndex& source) {
  const ExpressionRole role = access.op == AccessOp::Load    ? ExpressionRole::Read
                              : access.op == AccessOp::Store ? ExpressionRole::Written
                                                             : ExpressionRole::Call;
  return source.expressionAt(access.site.position, role);
}

KernelReport reportOf(const Kernel& kernel, const Unit& unit) {
  KernelReport report{.name = kernel.name,
                      .position = kernel.range.begin,
                      .lastLine = kernel.lastLine,
                      .status = kernel.status,
                      .reason = kernel.reason,
                      .architecture = unit.architecture,
                      .staticSharedBytes = kernel.staticSharedBytes,
                      .resources = kernel.resources,
                      .coverage = coverageOf(kernel),
                      .proofs = kernel.proofs};
  const auto measured = llvm::find_if(kernel.runs, [](const Run& run) { return run.costs.has_value(); });
  if (measured == kernel.runs.end()) return report;
  report.launch = {measured->launch ? unit.host.launches[*measured->launch].range.begin : Position(),
                   measured->grid, measured->block, measured->sharedBytes, measured->values};
  addCosts(kernel, *measured, unit, report);
  return report;
}

} // namespace cudalint
