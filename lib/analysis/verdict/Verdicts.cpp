#include "analysis/verdict/Verdicts.h"

#include "analysis/verdict/Doubt.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

Origins wholeBlock() {
  Origins sources;
  for (unsigned axis = 0; axis < kAxes; ++axis)
    sources |= Origins::special(SpecialRegister::ThreadIdx, axis);
  return sources;
}

bool hasFreeBlockSize(const Trial& trial, const Evidence& evidence) {
  return llvm::any_of(evidence.launchCase.symbolsOf(wholeBlock()), [&](SymbolId symbol) {
    return evidence.host.symbols[symbol].origin != SymbolOrigin::Input &&
           trial.scenario.block.count() % kLanes != 0;
  });
}

/// Whether a value that could not be followed, such as the device's architecture, picks the block's shape.
/// The kernel may have been compiled for another pick.
bool hasGuessedShape(const Evidence& evidence) {
  return llvm::any_of(evidence.launchCase.launch.block, [&](const Term& size) {
    return llvm::any_of(size.symbols(), [&](SymbolId id) {
      const Symbol& symbol = evidence.host.symbols[id];
      return symbol.origin == SymbolOrigin::Opaque && !symbol.usual &&
             (evidence.launchCase.roles.at(id) == SymbolRole::Flag || size.core().op() == TermOp::Select);
    });
  });
}

void confirmOverruns(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const LaunchCase& launchCase = evidence.launchCase;
  for (Overrun overrun : trial.execution->faults.overruns) {
    if (overrun.touch.control == DataControl::Selective) continue;
    const Array& array = trial.execution->arrays[overrun.array];
    const AccessFacts& access = evidence.facts.accesses[overrun.touch.access];
    const Term size = array.buffer            ? evidence.host.buffers[*array.buffer].bytes
                      : array.isDynamicShared ? launchCase.launch.sharedBytes
                                              : Term();
    const SymbolSet sizing = size.symbols();
    SymbolSet symbols = launchCase.symbolsOf(access.limits);

    // A size that nothing ties to the array's may well be small enough for it.
    const bool isExcusable = llvm::any_of(symbols, [&](SymbolId symbol) {
      const SymbolRole role = launchCase.roles.at(symbol);
      return role > SymbolRole::Flag && role != SymbolRole::BlockShape && !sizing.contains(symbol) &&
             !isStated(symbol, trial.scenario, launchCase, evidence.host.symbols) &&
             trial.scenario.values.at(symbol) != evidence.host.symbols[symbol].usual;
    });
    const bool restsOnUnknownSize = llvm::any_of(sizing, [&](SymbolId symbol) {
      return evidence.host.symbols[symbol].origin != SymbolOrigin::Input && !symbols.contains(symbol);
    });
    if (isExcusable || restsOnUnknownSize || hasGuessedShape(evidence)) continue;
    symbols.insert(sizing.begin(), sizing.end());
    const bool isGeneral = showsWhenAligned(trial, evidence, [&](const Faults& faults) {
      return llvm::any_of(faults.overruns,
                          [&](const Overrun& other) { return other.touch.access == overrun.touch.access; });
    });
    const auto opaqueSizes = llvm::count_if(symbols, [&](SymbolId symbol) {
      const Symbol& described = evidence.host.symbols[symbol];
      return described.origin == SymbolOrigin::Opaque && !described.usual &&
             launchCase.roles.at(symbol) == SymbolRole::Size;
    });
    // Sizes that could not be followed may be related, or be multiples of a vector, in ways that make them
    // fit.
    const bool isUnguarded = evidence.kernel.accesses[overrun.touch.access].unguardedAxes != 0;
    if (!isGeneral && (opaqueSizes > (isUnguarded ? 1 : 0) || hasFreeBlockSize(trial, evidence))) continue;
    // Where the launcher itself allocates by its parameter, the overrun is of its own making.
    overrun.assumption =
        assumptionBehind(symbols, isGeneral || array.buffer, overrun.touch.control, trial, evidence);
    confirmed.overruns.push_back(std::move(overrun));
  }
}

/// Data that was made up may have kept a store from running that real data lets run.
bool mayBeWrittenOnOtherData(AccessId read, const Evidence& evidence) {
  const auto objectOf = [&](const AccessFacts& access) {
    return llvm::getUnderlyingObjectAggressive(addressOf(*access.instruction));
  };
  const llvm::Value* array = objectOf(evidence.facts.accesses[read]);
  return llvm::any_of(llvm::zip(evidence.facts.accesses, evidence.kernel.accesses), [&](const auto& pair) {
    const auto& [known, access] = pair;
    return access.op == AccessOp::Store && known.control.all.hasData() && objectOf(known) == array;
  });
}

void confirmUnwrittenReads(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  for (UnwrittenRead read : trial.execution->faults.unwrittenReads) {
    const AccessId id = read.touch.access;
    const bool isPartOfRace = llvm::any_of(trial.execution->faults.races, [&](const Race& race) {
      return race.array == read.array && race.kind == Race::Kind::Conflict;
    });
    const Access& described = evidence.kernel.accesses[id];
    const bool mayBePadding = described.copiesStruct &&
                              read.offset % std::max({1U, described.recordBytes,
                                                      trial.execution->arrays[read.array].elementBytes}) !=
                                  0;
    if (isPartOfRace || mayBePadding || read.touch.control == DataControl::Selective ||
        mayBeWrittenOnOtherData(id, evidence))
      continue;
    const AccessFacts& access = evidence.facts.accesses[id];
    const SymbolSet symbols =
        evidence.launchCase.symbolsOf(access.limits | access.control.all | wholeBlock());
    const bool isGeneral = showsWhenAligned(trial, evidence, [&](const Faults& faults) {
      return llvm::any_of(faults.unwrittenReads,
                          [&](const UnwrittenRead& other) { return other.touch.access == id; });
    });
    const bool followsUnknownSize =
        llvm::any_of(evidence.launchCase.symbolsOf(access.limits), [&](SymbolId symbol) {
          return evidence.host.symbols[symbol].origin != SymbolOrigin::Input &&
                 evidence.launchCase.roles.at(symbol) != SymbolRole::BlockShape;
        });
    if (followsUnknownSize || hasGuessedShape(evidence) || (!isGeneral && hasFreeBlockSize(trial, evidence)))
      continue;
    read.assumption = assumptionBehind(symbols, isGeneral, read.touch.control, trial, evidence);
    confirmed.unwrittenReads.push_back(std::move(read));
  }
}

void confirmMeetings(std::vector<MissedMeeting> Faults::* list, const Trial& trial, const Evidence& evidence,
                     Faults& confirmed) {
  for (MissedMeeting missed : trial.execution->faults.*list) {
    const bool leavesBarrier = list == &Faults::barriers && missed.kind == MissedMeeting::Kind::LeavesEarly;
    if (leavesBarrier || missed.control == DataControl::Selective) continue;
    const bool isGeneral = showsWhenAligned(trial, evidence, [&](const Faults& faults) {
      return llvm::any_of(faults.*list,
                          [&](const MissedMeeting& other) { return other.operation == missed.operation; });
    });
    if (!isGeneral && hasFreeBlockSize(trial, evidence)) continue;
    const Dependence control =
        evidence.facts.dependences.controlOf(evidence.facts.operations[missed.operation]->getParent());
    const SymbolSet symbols = evidence.launchCase.symbolsOf(control.all | control.loopBounds | wholeBlock());
    missed.assumption = assumptionBehind(symbols, isGeneral, missed.control, trial, evidence);
    if (missed.assumption.empty() && missed.kind == MissedMeeting::Kind::LeavesEarly)
      missed.assumption = "the absent lanes leave the kernel later, which current GPUs wait for";
    (confirmed.*list).push_back(std::move(missed));
  }
}

void confirmOverflows(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  for (Overflow overflow : trial.execution->faults.overflows) {
    const Dependence operands = evidence.facts.dependences.of(evidence.facts.operations[overflow.operation]);
    const SymbolSet symbols = evidence.launchCase.symbolsOf(operands.all | operands.loopBounds);
    const auto isWide = [&](SymbolId symbol) { return evidence.host.symbols[symbol].bits == 64; };
    const bool isHuge = trial.scenario.kind == Scenario::Kind::Huge && llvm::any_of(symbols, isWide);
    const bool isSettled = llvm::all_of(symbols, [&](SymbolId symbol) {
      return isStated(symbol, trial.scenario, evidence.launchCase, evidence.host.symbols);
    });
    if (!isHuge && (!isSettled || overflow.restsOnData || !evidence.launchCase.index)) continue;
    overflow.assumption = isHuge ? "it takes sizes that their 64-bit types allow: " +
                                       describeValues(symbols, trial.scenario.values, evidence.host.symbols)
                                 : assumptionBehind(symbols, true, DataControl::None, trial, evidence);
    confirmed.overflows.push_back(std::move(overflow));
  }
}

/// Calls `visit(list, keyOf)` for each kind of fault that depends on the block's shape.
template <typename AnyFaults, typename Visit>
void forEachList(AnyFaults& faults, Visit visit) {
  visit(faults.races, [](const Race& race) {
    return FaultKey{'r', std::min(race.first.access, race.second.access),
                    std::max(race.first.access, race.second.access)};
  });
  visit(faults.overruns, [](const Overrun& overrun) { return FaultKey{'o', overrun.touch.access, 0}; });
  visit(faults.unwrittenReads, [](const UnwrittenRead& read) { return FaultKey{'u', read.touch.access, 0}; });
  visit(faults.barriers, [](const MissedMeeting& missed) { return FaultKey{'b', missed.operation, 0}; });
  visit(faults.warpMeetings, [](const MissedMeeting& missed) { return FaultKey{'w', missed.operation, 0}; });
}

} // namespace

bool showsWhenAligned(const Trial& trial, const Evidence& evidence,
                      llvm::function_ref<bool(const Faults&)> shows) {
  const auto aligned = llvm::find_if(
      evidence.trials, [](const Trial& each) { return each.scenario.kind == Scenario::Kind::Aligned; });
  return trial.scenario.kind == Scenario::Kind::Stated ||
         (aligned != evidence.trials.end() && aligned->execution && shows(aligned->execution->faults));
}

Faults confirmFaults(const Trial& trial, const Evidence& evidence) {
  Faults confirmed;
  if (!trial.execution) return confirmed;
  confirmOverflows(trial, evidence, confirmed);
  if (!trial.judgesFaults() || evidence.launchCase.launch.goesByTypes) return confirmed;
  if (trial.scenario.kind == Scenario::Kind::Unequal && !areSizesGiven(evidence.launchCase, evidence.host))
    return confirmed;
  confirmOverruns(trial, evidence, confirmed);
  findOvershoots(trial, evidence, confirmed);
  findDroppedTails(trial, evidence, confirmed);
  if (llvm::any_of(evidence.facts.lowered.gaps, [](const Gap& gap) { return gap.maySynchronize; }))
    return confirmed;
  confirmMeetings(&Faults::barriers, trial, evidence, confirmed);
  confirmMeetings(&Faults::warpMeetings, trial, evidence, confirmed);
  // Races and unwritten reads behind a barrier that threads miss are that barrier's doing.
  if (!confirmed.barriers.empty()) return confirmed;
  confirmRaces(trial, evidence, confirmed);
  confirmUnwrittenReads(trial, evidence, confirmed);
  return confirmed;
}

std::set<FaultKey> keysOf(const Faults& faults) {
  std::set<FaultKey> keys;
  forEachList(faults, [&](const auto& list, auto keyOf) {
    llvm::transform(list, std::inserter(keys, keys.end()), keyOf);
  });
  return keys;
}

void keepOnly(Faults& faults, const std::set<FaultKey>& keys) {
  forEachList(faults, [&](auto& list, auto keyOf) {
    std::erase_if(list, [&](const auto& fault) { return !keys.contains(keyOf(fault)); });
  });
}

} // namespace cudalint
