#include "analysis/host/CopyOverruns.h"

#include "analysis/link/FactSet.h"
#include "analysis/link/Values.h"

namespace cudalint {
namespace {

/// Meeting a copy's conditions takes a search, and deep nests of loops repeat one copy thousands of times.
class SearchBudget {
public:
  /// A copy is suspect if it overruns for values that the conditions may or may not allow.
  bool allowsSearch(const HostEvent& event, bool isSuspect) {
    const Position caller = event.callers.empty() ? Position() : event.callers.front();
    return searchesAt_[{event.range.begin, caller}]++ < kSearchesPerPlace &&
           (isSuspect ? suspectSearches_++ < kSuspectSearches : otherSearches_++ < kOtherSearches);
  }
  /// Only a suspect copy is worth Z3's time.
  Solver& solverFor(bool isSuspect) { return isSuspect ? full_ : quick_; }

private:
  static constexpr unsigned kSearchesPerPlace = 4;
  static constexpr unsigned kSuspectSearches = 128;
  static constexpr unsigned kOtherSearches = 32;
  static constexpr uint64_t kZ3Units = 600'000;

  std::map<std::pair<Position, Position>, unsigned> searchesAt_;
  unsigned suspectSearches_ = 0;
  unsigned otherSearches_ = 0;
  Solver quick_{0};
  Solver full_{kZ3Units};
};

std::optional<SymbolValues> satisfy(const HostEvent& event, FactSet& facts, const SymbolValues& wanted,
                                    bool isSuspect, SearchBudget& budget) {
  if (facts.holdFor(wanted)) return wanted;
  if (!budget.allowsSearch(event, isSuspect)) return std::nullopt;
  return facts.satisfyNear(wanted, budget.solverFor(isSuspect));
}

void goToLastTurn(SymbolId turn, const FactSet& facts, SymbolValues& values) {
  for (int64_t step = 1 << 12; step > 0; step /= 2) {
    values[turn] += step;
    if (!facts.holdFor(values)) values[turn] -= step;
  }
}

std::optional<CopyOverrun> overrunOf(const HostEvent& event, const BufferPointer& pointer, const Term& pitch,
                                     const HostModel& host, SearchBudget& budget) {
  if (!pointer.buffer || !host.buffers[*pointer.buffer].bytes) return std::nullopt;
  const Term& size = host.buffers[*pointer.buffer].bytes;
  const Term bytes = event.rows ? (event.rows - Term::constant(1, 64)) * pitch + event.bytes : event.bytes;
  if (pointer.offset.value() == 0 && size.sameAs(bytes)) return std::nullopt;
  SymbolSet moved = bytes.symbols();
  pointer.offset.collectSymbols(moved);
  // Sizes that nothing ties to each other may well fit.
  const SymbolSet sizing = size.symbols();
  const auto isLoose = [&](SymbolId id) {
    return moved.contains(id) != sizing.contains(id) && !host.symbols[id].usual;
  };
  SymbolSet symbols = moved;
  symbols.insert(sizing.begin(), sizing.end());
  if (llvm::any_of(symbols, isLoose)) return std::nullopt;

  const auto overrunsAt = [&](const SymbolValues& values) {
    TermEvaluator evaluate(values);
    const int64_t room = evaluate.signedValue(size - pointer.offset);
    return evaluate.signedValue(bytes) > room && !evaluate.hasOverflowed();
  };
  if (symbols.empty() && !overrunsAt({})) return std::nullopt;

  const SymbolSet shown = symbols;
  FactSet facts(event.facts, symbols);
  for (const int64_t each : {257, 4099}) {
    SymbolValues wanted;
    for (const SymbolId id : symbols)
      wanted[id] = each == 257 || host.symbols[id].origin == SymbolOrigin::Opaque
                       ? host.symbols[id].usual.value_or(each)
                       : each;
    std::optional<SymbolValues> values = satisfy(event, facts, wanted, overrunsAt(wanted), budget);
    if (!values) continue;
    for (const SymbolId id : moved)
      if (host.symbols[id].name == kTurnName) goToLastTurn(id, facts, *values);
    if (!overrunsAt(*values)) continue;
    TermEvaluator evaluate(*values);
    CopyOverrun overrun{.buffer = *pointer.buffer,
                        .offset = evaluate.signedValue(pointer.offset),
                        .bytes = evaluate.signedValue(bytes),
                        .bufferBytes = evaluate.signedValue(size),
                        .values = describeValues(shown, *values, host.symbols)};
    const bool isGuessed =
        llvm::any_of(shown, [&](SymbolId id) { return host.symbols[id].origin == SymbolOrigin::Opaque; });
    // A guess that leaves the buffer with nothing in it was a wrong one.
    if (isGuessed && overrun.bufferBytes <= 0) continue;
    if (isGuessed)
      overrun.premises = {
          {Premise::Kind::OpaqueValue, "it assumes values from code that could not be followed"}};
    return overrun;
  }
  return std::nullopt;
}

} // namespace

std::vector<CopyOverrun> findCopyOverruns(const HostModel& host) {
  std::vector<CopyOverrun> overruns;
  SearchBudget budget;
  for (const auto [traceIndex, trace] : llvm::enumerate(host.traces)) {
    for (const auto [eventIndex, event] : llvm::enumerate(trace.events)) {
      if (!event.bytes) continue;
      std::optional<CopyOverrun> overrun = overrunOf(event, event.target, event.targetPitch, host, budget);
      if (!overrun) overrun = overrunOf(event, event.source, event.sourcePitch, host, budget);
      if (!overrun) continue;
      overrun->trace = traceIndex;
      overrun->event = eventIndex;
      overruns.push_back(std::move(*overrun));
    }
  }
  return overruns;
}

} // namespace cudalint
