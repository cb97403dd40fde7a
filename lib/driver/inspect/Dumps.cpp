#include "driver/inspect/Dumps.h"

#include "driver/inspect/Describe.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using Lines = std::vector<std::string>;

constexpr unsigned kDeepestTermShown = 7;

std::string textOf(const Term& term, llvm::ArrayRef<Symbol> symbols, unsigned depth = 0) {
  constexpr std::array kNames{"",   "",       "",     "+",    "-",     "*",     "/",   "/u", "%",
                              "%u", "<<",     ">>u",  ">>",   "&",     "|",     "^",   "==", "<",
                              "<u", "select", "zext", "sext", "trunc", "real",  "int", "+.", "-.",
                              "*.", "/.",     "pow",  "<.",   "ceil",  "floor", "log2"};
  static_assert(kNames.size() == static_cast<size_t>(TermOp::RealLog2) + 1);
  if (!term) return "?";
  if (term.value())
    return std::to_string(term.bits() == 1 ? static_cast<int64_t>(*term.value()) : *term.signedValue());
  if (term.op() == TermOp::Symbol)
    return symbols[term.symbolId()].name + "#" + std::to_string(term.symbolId());
  if (term.core().identity() != term.identity()) return textOf(term.core(), symbols, depth);
  if (depth > kDeepestTermShown) return "...";
  std::vector<std::string> operands;
  for (const Term& operand : term.operands())
    operands.push_back(textOf(operand, symbols, depth + 1));
  const std::string name = kNames[static_cast<size_t>(term.op())];
  return operands.size() == 2 ? "(" + llvm::join(operands, " " + name + " ") + ")"
                              : name + "(" + llvm::join(operands, ", ") + ")";
}

void dumpIr(llvm::ArrayRef<LoweredKernel> lowered, Lines& lines) {
  for (const LoweredKernel& kernel : lowered) {
    if (!kernel.function) continue;
    std::string text;
    llvm::raw_string_ostream(text) << *kernel.function;
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).trim(), '\n'))
      lines.push_back(line.str());
  }
}

void dumpHost(const HostModel& host, const Unit& unit, Lines& lines) {
  constexpr std::array kOrigins{"input", "parameter", "opaque"};
  const auto text = [&](const Term& term) { return textOf(term, host.symbols); };
  const auto sizes = [&](llvm::ArrayRef<Term> terms) {
    return llvm::join(llvm::map_range(terms, text), ", ");
  };
  for (const auto [id, symbol] : llvm::enumerate(host.symbols))
    lines.push_back(llvm::formatv("symbol {0}#{1}: {2}, {3} bits{4}", symbol.name, id,
                                  kOrigins[static_cast<size_t>(symbol.origin)], symbol.bits,
                                  symbol.usual ? ", usually " + std::to_string(*symbol.usual) : ""));
  for (const auto [id, buffer] : llvm::enumerate(host.buffers))
    lines.push_back(llvm::formatv("buffer {0}@{1}: {2} bytes", buffer.name, id, text(buffer.bytes)));
  for (const Launch& launch : host.launches) {
    lines.push_back(llvm::formatv("launch {0} at {1}: grid ({2}), block ({3}), shared {4}",
                                  unit.kernels[launch.kernel].name, describePlace(launch.range.begin),
                                  sizes(launch.grid), sizes(launch.block), text(launch.sharedBytes)));
    if (launch.cluster[0]) lines.push_back("  cluster (" + sizes(launch.cluster) + ")");
    for (const ArgumentField& field : launch.arguments)
      lines.push_back(llvm::formatv("  argument {0}+{1}: {2}", field.parameter, field.offset,
                                    field.value            ? text(field.value)
                                    : field.pointer.buffer ? "@" + std::to_string(*field.pointer.buffer) +
                                                                 " + " + text(field.pointer.offset)
                                                           : "null"));
    for (const Term& fact : launch.facts)
      lines.push_back("  fact " + text(fact));
  }
}

void dumpHosts(const Unit& unit, Lines& lines) {
  dumpHost(unit.host, unit, lines);
  const StrictHost& strict = unit.strictHost;
  if (!strict.model.launches.empty()) lines.emplace_back("for proofs:");
  dumpHost(strict.model, unit, lines);
  for (const unsigned kernel : strict.withHiddenLaunches)
    lines.push_back("hidden launches of " + unit.kernels[kernel].name);
}

void dumpRuns(Dump what, const Kernel& kernel, Lines& lines) {
  for (const auto [index, run] : llvm::enumerate(kernel.runs)) {
    const RunLog& log = *run.log;
    if (what == Dump::Scenarios)
      lines.push_back(llvm::formatv("scenario {0} {1}: {2}; {3} blocks, {4} steps, {5} accesses", kernel.name,
                                    index, describeTrial(run), log.blocks.size(), log.steps,
                                    log.reached.size()));
    if (what == Dump::Memory && !log.blocks.empty())
      lines.push_back(llvm::formatv("memory {0} {1} {2:x-16}", kernel.name, index, log.memory));
    if (what != Dump::Evidence) continue;
    for (const Ruling& ruling : log.rulings) {
      const Position& place = kernel.siteOf(ruling.sites.front()).position;
      lines.push_back(llvm::formatv("evidence {0} {1} at {2}: {3}", kernel.name, index, describePlace(place),
                                    describeRuling(ruling, kernel, place.line)));
    }
  }
}

void dumpCoverage(const Unit& unit, Lines& lines) {
  for (const Kernel& kernel : unit.kernels)
    for (const auto [access, covered] : llvm::zip(kernel.accesses, kernel.ledger.accesses))
      if (!access.isImplicit && access.site.position.isValid())
        lines.push_back(llvm::formatv("coverage {0} at {1}: {2}", kernel.name,
                                      describePlace(access.site.position),
                                      covered.hasRun     ? "ran"
                                      : covered.isMissed ? "missed"
                                                         : "dead"));
}

void dumpStats(const UnitWork& work, const StageTimes& times, Lines& lines) {
  lines.push_back(llvm::formatv("seconds: front end {0:f3}, kernels {1:f3}, host {2:f3}, checks {3:f3}",
                                times.frontEnd, times.kernels, times.host, times.checks));
  lines.push_back(
      llvm::formatv("examinations: {0}, of which {1} from the cache; {2} runs, {3} warp instructions",
                    work.examinations, work.reused, work.runs, work.steps));
  lines.push_back(llvm::formatv("solver: {0} queries, {1} terms searched; Z3: {2} queries, {3} units",
                                work.solver.queries, work.solver.searched, work.solver.z3Queries,
                                work.solver.z3Units));
  if (work.proofs != 0)
    lines.push_back(
        llvm::formatv("proofs: {0}, of which {1} from the cache", work.proofs, work.reusedProofs));
}

} // namespace

std::vector<std::string> dump(Dump what, const Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                              const UnitWork& work, const StageTimes& times) {
  Lines lines;
  switch (what) {
  case Dump::Ir: dumpIr(lowered, lines); break;
  case Dump::Host: dumpHosts(unit, lines); break;
  case Dump::Coverage: dumpCoverage(unit, lines); break;
  case Dump::Stats: dumpStats(work, times, lines); break;
  default:
    for (const Kernel& kernel : unit.kernels)
      dumpRuns(what, kernel, lines);
  }
  return lines;
}

} // namespace cudalint
