#include "analysis/link/LaunchLinker.h"

#include "analysis/link/Operands.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// A deeper fact is what a long dispatch leaves behind: that one of its cases was taken.
constexpr unsigned kDeepestFact = 80;

bool isQuotient(const Term& term) { return term.op() == TermOp::SDiv || term.op() == TermOp::UDiv; }

bool hasExactGrids(const HostModel& host) {
  bool divides = false;
  for (const Launch& launch : host.launches)
    for (const Term& size : launch.grid) {
      const std::optional<CoverTerms> cover = size ? coverOf(size, host.symbols) : std::nullopt;
      if (!cover) continue;
      if (!isQuotient(size.core()) || !cover->items.core().sameAs(cover->numerator.core())) return false;
      divides = true;
    }
  return divides;
}

/// Rebuilds terms over other numbers for their symbols.
class Renumbering {
public:
  explicit Renumbering(const SymbolSet& symbols) {
    for (const auto [number, symbol] : llvm::enumerate(symbols))
      numbers_[symbol] = number;
  }

  Term operator()(const Term& term) {
    if (!term || term.value()) return term;
    if (const auto known = rebuilt_.find(term.identity()); known != rebuilt_.end())
      return known->second.second;
    Term result = rebuild(term);
    rebuilt_.try_emplace(term.identity(), term, result);
    return result;
  }

private:
  Term rebuild(const Term& term) {
    if (term.op() == TermOp::Symbol) return Term::symbol(numbers_.at(term.symbolId()), term.bits());
    llvm::SmallVector<Term, 3> operands;
    for (const Term& operand : term.operands())
      operands.push_back((*this)(operand));
    return withOperands(term, operands);
  }

  llvm::DenseMap<SymbolId, SymbolId> numbers_;
  /// Each entry keeps its term alive, so that no other term can take its address.
  llvm::DenseMap<const void*, std::pair<Term, Term>> rebuilt_;
};

/// Every term but the facts.
void forEachTerm(IsolatedLaunch& isolated, llvm::function_ref<void(Term&)> visit) {
  Launch& launch = *isolated.launch;
  for (Term& size : llvm::concat<Term>(launch.grid, launch.block, launch.cluster))
    visit(size);
  visit(launch.sharedBytes);
  visit(launch.sharedBytesAllowed);
  for (ArgumentField& field : launch.arguments) {
    visit(field.value);
    visit(field.pointer.offset);
  }
  for (KnownMemory& known : launch.memory)
    for (Term* term : {&known.offset, &known.bytes, &known.value})
      visit(*term);
  for (Buffer& buffer : isolated.buffers)
    visit(buffer.bytes);
}

/// Those that are connected to `symbols`, which gains theirs. One that is too deep connects nothing.
std::vector<Term> factsAbout(SymbolSet& symbols, llvm::ArrayRef<Term> facts) {
  std::vector<std::pair<Term, SymbolSet>> pending;
  for (const Term& fact : facts)
    if (fact.value() != 1) pending.emplace_back(fact, fact.symbols());
  std::vector<bool> isKept(pending.size());
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const auto [index, fact] : llvm::enumerate(pending)) {
      if (isKept[index] || (!fact.second.empty() &&
                            llvm::none_of(fact.second, [&](SymbolId id) { return symbols.contains(id); })))
        continue;
      isKept[index] = true;
      if (fact.first.depth() > kDeepestFact) continue;
      symbols.insert(fact.second.begin(), fact.second.end());
      hasGrown = true;
    }
  std::vector<Term> kept;
  for (const auto [index, fact] : llvm::enumerate(pending))
    if (isKept[index]) kept.push_back(fact.first);
  return kept;
}

/// As the case of a `switch` does that picks an instantiation. Such a fact is as deep as the block's own
/// term.
bool testsBlock(const Term& fact, const Launch& launch) {
  return fact.op() == TermOp::Equal && fact.operands()[1].value() &&
         llvm::any_of(launch.block, [&](const Term& size) {
           return size && size.core().sameAs(fact.operands()[0].core());
         });
}

bool isLoadedBy(const KnownMemory& known, llvm::ArrayRef<Slot> slots) {
  return !known.isReal && !known.hostPointee && llvm::any_of(slots, [&](const Slot& slot) {
    return slot.source &&
           (slot.source->pointer ? known.buffer.has_value() : known.variable == slot.source->variable);
  });
}

} // namespace

LaunchLinker::LaunchLinker(const HostModel& host) : host_(host), hasExactGrids_(hasExactGrids(host)) {
  std::map<std::pair<unsigned, Position>, size_t> counts;
  std::vector<std::pair<size_t, unsigned>> ranked;
  for (const auto [index, launch] : llvm::enumerate(host.launches)) {
    ranked.emplace_back(counts[{launch.kernel, launch.range.begin}]++, index);
    if (launch.grid[0] && launch.grid[0].core().op() == TermOp::Symbol)
      blockCounts_.insert(launch.grid[0].core().symbolId());
    for (const ArgumentField& field : launch.arguments)
      for (const Term& term : {field.value, field.pointer.offset})
        noteTails(term, std::nullopt);
    for (const Term& term : llvm::concat<const Term>(launch.block, launch.facts))
      noteTails(term, index);
  }
  for (const HostTrace& trace : host.traces)
    for (const HostEvent& event : trace.events)
      for (const Term& term : {event.target.offset, event.bytes})
        noteTails(term, std::nullopt);
  llvm::sort(ranked);
  for (const unsigned index : llvm::make_second_range(ranked))
    launchesByKernel_[host.launches[index].kernel].push_back(index);
}

void LaunchLinker::noteTails(const Term& term, std::optional<unsigned> onlyRestOf) {
  // Launches share most of their facts, and two visits are enough to know that one was another launch's.
  const auto isFresh = [&](unsigned visit) { return visited_.insert({term.identity(), visit}).second; };
  if (!term || term.operands().empty() || !(onlyRestOf ? isFresh(1) || isFresh(2) : isFresh(0))) return;
  for (const Term& operand : term.operands())
    noteTails(operand, onlyRestOf);
  const uint64_t numerator = term.operands()[0].core().hash();
  const bool isRest = llvm::is_contained({TermOp::SRem, TermOp::URem, TermOp::And}, term.op());
  if (!onlyRestOf && (isRest || isQuotient(term)))
    tails_.insert({numerator, isRest ? 0 : term.operands()[1].core().hash()});
  if (!onlyRestOf || !isRest || term.bits() == 1) return;
  auto& launches = launchesOnRest_[numerator];
  if (launches.size() < 2 && !llvm::is_contained(launches, *onlyRestOf)) launches.push_back(*onlyRestOf);
}

bool LaunchLinker::takesTail(const CoverTerms& cover, unsigned launch) const {
  const uint64_t numerator = cover.numerator.core().hash();
  const auto others = launchesOnRest_.find(numerator);
  return tails_.contains({numerator, 0}) || tails_.contains({numerator, cover.divisor.core().hash()}) ||
         (others != launchesOnRest_.end() &&
          llvm::any_of(others->second, [&](unsigned other) { return other != launch; }));
}

llvm::ArrayRef<unsigned> LaunchLinker::launchesOf(unsigned kernel) const {
  const auto found = launchesByKernel_.find(kernel);
  return found == launchesByKernel_.end() ? llvm::ArrayRef<unsigned>() : llvm::ArrayRef(found->second);
}

LaunchLinker::Linked LaunchLinker::isolate(unsigned index, llvm::ArrayRef<Slot> slots) const {
  Linked linked = isolate(host_.launches[index], slots);
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (const std::optional<CoverTerms> cover = coverOf(host_.launches[index].grid[axis], host_.symbols))
      linked.isolated.hostTakesTail[axis] = takesTail(*cover, index);
  return linked;
}

LaunchLinker::Linked LaunchLinker::isolate(const Launch& given, llvm::ArrayRef<Slot> slots) const {
  Linked linked;
  IsolatedLaunch& isolated = linked.isolated;
  Launch& launch = isolated.launch.emplace(given);
  launch.kernel = 0;
  launch.range = {};
  launch.callers.clear();
  launch.functions.clear();

  llvm::DenseSet<std::pair<unsigned, unsigned>> wanted;
  for (const Slot& slot : slots)
    if (!slot.source) wanted.insert({slot.parameter, slot.offset});
  llvm::erase_if(launch.arguments, [&](const ArgumentField& field) {
    return !wanted.contains({field.parameter, field.offset}) || (field.isReal && !field.value.value());
  });
  const auto renumber = [&](std::optional<BufferId>& buffer) {
    if (!buffer) return;
    if (!llvm::is_contained(linked.buffers, *buffer)) {
      linked.buffers.push_back(*buffer);
      isolated.buffers.push_back(
          {.kind = host_.buffers[*buffer].kind,
           .bytes = host_.buffers[*buffer].bytes,
           .isGlobalVariable = host_.isStrict && host_.buffers[*buffer].isGlobalVariable});
    }
    buffer = llvm::find(linked.buffers, *buffer) - linked.buffers.begin();
  };
  llvm::erase_if(launch.memory, [&](const KnownMemory& known) { return !isLoadedBy(known, slots); });
  for (ArgumentField& field : launch.arguments)
    renumber(field.pointer.buffer);
  for (KnownMemory& known : launch.memory)
    renumber(known.buffer);

  SymbolSet symbols;
  forEachTerm(isolated, [&](const Term& term) { term.collectSymbols(symbols); });
  // A test of the device alone decides whether the launch needs another one than the usual.
  const auto isOfDevice = [&](SymbolId id) {
    return host_.symbols[id].origin == SymbolOrigin::Opaque && host_.symbols[id].usual;
  };
  for (const Term& fact : launch.facts)
    if (SymbolSet tested = fact.symbols(); llvm::all_of(tested, isOfDevice)) symbols.merge(tested);
  std::vector<Term> facts = factsAbout(symbols, launch.facts);
  Renumbering renumbered(symbols);
  forEachTerm(isolated, [&](Term& term) { term = renumbered(term); });
  launch.facts.clear();
  SymbolSet boundedOutOfSight;
  for (const Term& fact : facts)
    fact.depth() > kDeepestFact && !testsBlock(fact, given) ? fact.collectSymbols(boundedOutOfSight)
                                                            : launch.facts.push_back(renumbered(fact));
  for (const auto [number, symbol] : llvm::enumerate(symbols)) {
    isolated.symbols.push_back(host_.symbols[symbol]);
    if (blockCounts_.contains(symbol) && host_.symbols[symbol].bits == 64)
      isolated.blockCounts.insert(number);
    if (boundedOutOfSight.contains(symbol)) isolated.boundedOutOfSight.insert(number);
  }
  return linked;
}

IsolatedLaunch LaunchLinker::guess(unsigned kernel, LaunchHint hint) const {
  constexpr uint64_t kMostThreads = 1024;
  // The block of a launch that could not be run, if constant, is still the best guess.
  for (const unsigned index : launchesOf(kernel)) {
    const std::array<Term, kAxes>& sizes = host_.launches[index].block;
    const Dim3 block{sizes[0].value().value_or(0), sizes[1].value().value_or(0),
                     sizes[2].value().value_or(0)};
    if (block.count() - 1 < kMostThreads) hint.block = block;
  }
  return {.hint = std::move(hint),
          .replacesLaunch = !launchesOf(kernel).empty(),
          .fileHasExactGrids = hasExactGrids_};
}

} // namespace cudalint
