#include "analysis/verdict/Doubt.h"
#include "analysis/verdict/Verdicts.h"

namespace cudalint {
namespace {

bool isSamePair(const Race& a, const Race& b) {
  return std::minmax(a.first.access, a.second.access) == std::minmax(b.first.access, b.second.access);
}

/// Equal stores do no harm, but whole loops of them mean that the work was never shared out.
bool repeatsWholeLoop(const Race& race, const Evidence& evidence) {
  const Access& access = evidence.kernel.accesses[race.second.access];
  const AccessFacts& known = evidence.facts.accesses[race.second.access];
  if (race.first.access != race.second.access || access.space != MemorySpace::Global || !access.walksFar ||
      known.storesConstant || access.blockAxes != 0)
    return false;
  const bool valueVaries =
      evidence.facts.dependences.of(known.instruction->getOperand(0)).all.variesByThread();
  return race.first.thread.block != race.second.thread.block || (access.threadAxes == 0 && !valueVaries);
}

const llvm::Value* baseOf(AccessId access, const Evidence& evidence) {
  const llvm::Value* address = addressOf(*evidence.facts.accesses[access].instruction);
  const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  return element ? element->getPointerOperand() : address;
}

/// Whether data that a sensible program could have would keep the two accesses apart.
bool isAvoidable(const Race& race, const Array& array, const Evidence& evidence) {
  const bool isShared = array.space == MemorySpace::Shared;
  const auto [weaker, stronger] = std::minmax(race.first.control, race.second.control);
  if (race.first.hasDataAddress || race.second.hasDataAddress) {
    const bool isSameArray =
        !array.isDynamicShared || baseOf(race.first.access, evidence) == baseOf(race.second.access, evidence);
    return !isShared || !isSameArray || stronger == DataControl::Selective;
  }
  if (stronger == DataControl::None) return false;
  const auto isStore = [&](const Touch& touch) {
    return evidence.kernel.accesses[touch.access].op == AccessOp::Store;
  };
  // Any one of several winners will do; and a flag that is only ever raised may be read early.
  if (isStore(race.first) && isStore(race.second) && weaker != DataControl::None) return true;
  const Touch& writer = isStore(race.first) ? race.first : race.second;
  if (!isShared && evidence.facts.accesses[writer.access].storesConstant) return true;
  return stronger == DataControl::Selective && (!isShared || weaker == DataControl::Selective);
}

/// Sizes and strides that callers choose get the benefit of the doubt: the race must hold for others too.
bool holdsForOtherValues(const Race& race, const SymbolSet& symbols, const Trial& trial,
                         const Evidence& evidence) {
  const bool isDoubtful = llvm::any_of(symbols, [&](SymbolId symbol) {
    const SymbolRole role = evidence.launchCase.roles.at(symbol);
    const Symbol& described = evidence.host.symbols[symbol];
    const bool isFree = described.origin != SymbolOrigin::Input || role != SymbolRole::Size;
    return role > SymbolRole::Flag && role != SymbolRole::BlockShape && isFree && !described.usual;
  });
  if (!isDoubtful) return true;
  // No other trial takes this path, so only a race with little to doubt stands.
  if (trial.scenario.kind == Scenario::Kind::Beyond)
    return llvm::count_if(symbols, [&](SymbolId symbol) {
             return evidence.launchCase.roles.at(symbol) > SymbolRole::Flag;
           }) <= 1;
  // The one size that the grid is made from is no stride: the threads to spare are the point of it.
  const bool isGridSize =
      symbols.size() == 1 && evidence.host.symbols[*symbols.begin()].origin != SymbolOrigin::Opaque &&
      evidence.launchCase.covers[0] && evidence.launchCase.covers[0]->items.symbols() == symbols;
  return llvm::all_of(evidence.trials, [&](const Trial& other) {
    using enum Scenario::Kind;
    const bool counts = other.scenario.kind == Ragged ||
                        (!isGridSize && llvm::is_contained({Aligned, Unequal}, other.scenario.kind));
    const bool isOtherPath = other.scenario.kind != Aligned && other.execution &&
                             !other.execution->reachedAccesses[race.second.access];
    return !counts || &other == &trial || !other.execution || isOtherPath ||
           llvm::any_of(other.execution->faults.races,
                        [&](const Race& each) { return each.kind == race.kind && isSamePair(each, race); });
  });
}

/// A stride that is computed from other open values can come out as 0 or 1 for no reason in the source.
bool restsOnCollapsedStride(const Origins& addressing, const Trial& trial, const Evidence& evidence) {
  TermEvaluator evaluate(trial.scenario.values);
  return llvm::any_of(llvm::enumerate(evidence.launchCase.slotTerms), [&](const auto& slot) {
    const Term& term = slot.value();
    return addressing.hasSlot(slot.index()) &&
           evidence.facts.slotRoles[slot.index()] == SlotRole::StoreStride && term && !term.value() &&
           trial.scenario.kind != Scenario::Kind::Stated && evaluate(term) <= 1;
  });
}

/// Whether a thread can get from one access to the other without passing a barrier.
bool leadsFreelyTo(AccessId from, AccessId to, const KernelFacts& facts) {
  const llvm::BasicBlock* start = facts.accesses[from].instruction->getParent();
  const llvm::BasicBlock* goal = facts.accesses[to].instruction->getParent();
  if (start == goal && from < to) return true;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen;
  for (llvm::SmallVector<const llvm::BasicBlock*> pending{start}; !pending.empty();)
    for (const llvm::BasicBlock* next : llvm::successors(pending.pop_back_val()))
      if (primitiveOf(next->front()) != Primitive::Barrier && seen.insert(next).second)
        pending.push_back(next);
  return seen.contains(goal);
}

/// The machine runs one warp ahead of the others, so the order that it saw says nothing of the program's.
void putInProgramOrder(Race& race, const KernelFacts& facts) {
  if (race.first.thread.block != race.second.thread.block) return;
  const bool leadsForth = leadsFreelyTo(race.first.access, race.second.access, facts);
  const bool leadsBack = leadsFreelyTo(race.second.access, race.first.access, facts);
  if (leadsForth == leadsBack ? race.first.access > race.second.access : leadsBack)
    std::swap(race.first, race.second);
}

void addCrowdedUpdates(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  for (const BlindUpdate& update : trial.execution->blindUpdates) {
    const Array& array = trial.execution->arrays[update.array];
    const AccessFacts& known = evidence.facts.accesses[update.touch.access];
    const Access& access = evidence.kernel.accesses[update.touch.access];
    uint64_t elements = known.indexRange != 0 ? known.indexRange : UINT64_MAX;
    if (array.bytes) elements = std::min<uint64_t>(elements, *array.bytes / access.bytes);
    const bool spansBlocks = array.space == MemorySpace::Global && known.address.growth.blockAxes() == 0;
    const uint64_t threads =
        update.threads.count() * (spansBlocks ? std::max<uint64_t>(1, trial.run.grid.count() - 1) : 1);
    // In a loop, each thread comes back for more than one element.
    const bool isCrowded =
        threads > elements || (access.rolledLoopDepth > 0 && threads > 1 && threads >= elements);
    if (!isCrowded || known.address.growth.threadAxes() != 0) continue;
    Race race{
        .kind = Race::Kind::Crowded, .first = update.touch, .second = update.touch, .array = update.array};
    race.assumption = "the index is loaded, but " + std::to_string(threads) + " threads share " +
                      std::to_string(elements) + " elements";
    confirmed.races.push_back(std::move(race));
  }
}

} // namespace

void confirmRaces(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  for (Race race : trial.execution->faults.races) {
    const Array& array = trial.execution->arrays[race.array];
    if (race.kind == Race::Kind::Repetition && !repeatsWholeLoop(race, evidence)) continue;
    if (race.kind != Race::Kind::Unfenced && isAvoidable(race, array, evidence)) continue;

    const AccessFacts& first = evidence.facts.accesses[race.first.access];
    const AccessFacts& second = evidence.facts.accesses[race.second.access];
    const Origins addressing = first.limits | second.limits;
    SymbolSet symbols = evidence.launchCase.symbolsOf(addressing);
    if (!holdsForOtherValues(race, symbols, trial, evidence) ||
        restsOnCollapsedStride(addressing, trial, evidence))
      continue;
    // With no launch to tie them together, many parameters at once are more guess than evidence.
    constexpr size_t kMostGuesses = 4;
    if (!evidence.launchCase.index &&
        evidence.launchCase.symbolsOf((addressing | first.control.all | second.control.all).slots()).size() >
            kMostGuesses)
      continue;

    // Which threads there are matters too, unless the launch only had to be large enough.
    const bool isGeneral = showsWhenAligned(trial, evidence, [&](const Faults& faults) {
      return llvm::any_of(faults.races, [&](const Race& other) { return isSamePair(other, race); });
    });
    if (!isGeneral) symbols.merge(evidence.launchCase.symbolsOf(first.control.all | second.control.all));
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      if (race.first.thread.thread[axis] != race.second.thread.thread[axis])
        evidence.launchCase.launch.block[axis].collectSymbols(symbols);
      if (race.first.thread.block[axis] != race.second.thread.block[axis])
        evidence.launchCase.launch.grid[axis].collectSymbols(symbols);
    }
    // A grid that is sized by the device has many blocks on any of them.
    std::erase_if(symbols, [&](SymbolId id) {
      return evidence.host.symbols[id].usual && evidence.launchCase.roles.at(id) == SymbolRole::Size &&
             !evidence.launchCase.symbolsOf(addressing.slots()).contains(id);
    });
    const bool restsOnData = race.first.hasDataAddress || race.second.hasDataAddress;
    const DataControl control =
        restsOnData ? DataControl::Open : std::max(race.first.control, race.second.control);
    race.assumption = assumptionBehind(symbols, isGeneral, control, trial, evidence);
    if (race.kind == Race::Kind::Repetition)
      race.assumption = "all store the same value, so that only time is lost";
    if (race.kind == Race::Kind::Unfenced)
      race.assumption = "it takes the atomic to be what hands the data over";
    putInProgramOrder(race, evidence.facts);
    confirmed.races.push_back(std::move(race));
  }
  addCrowdedUpdates(trial, evidence, confirmed);
}

} // namespace cudalint
