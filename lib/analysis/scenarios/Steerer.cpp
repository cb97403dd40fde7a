#include "analysis/scenarios/Steerer.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

using Freedom = Questions::Freedom;
using Kind = SummaryVariable::Kind;

constexpr size_t kMostSidesInOneRun = 8;
constexpr unsigned kMostOverrunQueries = 24;
/// For a question whose failure leaves no gap.
constexpr uint64_t kShortSearch = 30'000;

Term isLess(const Term& a, const Term& b) {
  return Term::binary(TermOp::SLess, a.resized(64, true), b.resized(64, true));
}

} // namespace

void Steerer::add(const Scenario& scenario, const Trace& trace) {
  paths_.add(trace);
  past_.push_back({scenario, trace});
}

Questions& Steerer::questions() {
  return questions_ ? *questions_ : questions_.emplace(kernel_.facts, case_);
}

/// Round sizes are the best start, since a fault that shows with them rests on the least.
const Steerer::Past* Steerer::baseFor(llvm::function_ref<bool(const Trace&)> getsThere) const {
  const auto rankOf = [](const Scenario& scenario) {
    using enum Scenario::Kind;
    return std::pair{scenario.hasDegenerateSize, scenario.kind == Stated || scenario.kind == Aligned  ? 0
                                                 : scenario.kind == Limit || scenario.kind == Unequal ? 2
                                                                                                      : 1};
  };
  const Past* best = nullptr;
  for (const Past& past : past_)
    if (getsThere(past.trace) && (!best || rankOf(past.scenario) < rankOf(best->scenario))) best = &past;
  return best;
}

/// Whether a run has gone through every value that those origins can have under the launch.
bool Steerer::isFixed(const Origins& origins, const Past& past) const {
  const unsigned blockAxes = origins.threadAxes() | origins.axesOf(SpecialRegister::BlockDim);
  const unsigned gridAxes = origins.blockAxes() | origins.axesOf(SpecialRegister::GridDim);
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (((blockAxes >> axis & 1) != 0 && !case_.launch.block[axis].value()) ||
        ((gridAxes >> axis & 1) != 0 && !case_.launch.grid[axis].value()))
      return false;
  return !origins.hasData() &&
         (origins.blockAxes() == 0 || past.trace.blocks.size() == past.scenario.grid.count()) &&
         llvm::all_of(llvm::enumerate(case_.slotTerms), [&](const auto& slot) {
           // An address grows with its pointer, which is no more open than where the pointer starts.
           const std::optional<BufferPointer>& pointer = case_.slotPointers[slot.index()];
           return !origins.hasSlot(slot.index()) || slot.value().value() ||
                  (pointer && pointer->buffer && pointer->offset.value() &&
                   case_.isolated.buffers[*pointer->buffer].kind != BufferKind::Unknown);
         });
}

/// Whether a run has seen every value that `value` can have at `place`.
bool Steerer::hasTriedAll(const llvm::Instruction& place, const llvm::Value& value, const Past& past) const {
  const KernelFacts& facts = kernel_.facts;
  const Dependence own = facts.dependences.of(&value);
  if (past.trace.isStopped || !isFixed(own.all | own.loopBounds, past)) return false;
  const auto* computed = llvm::dyn_cast<llvm::Instruction>(&value);
  if (!own.all.variesByThread() && (!computed || !facts.structure.loops().getLoopFor(computed->getParent())))
    return true;
  const Dependence control = facts.dependences.controlOf(place.getParent());
  return isFixed(control.all | control.loopBounds, past) && !llvm::is_contained(past.trace.cutLoops, true);
}

Term Steerer::conditionOf(BranchSide side) {
  const auto& branch = llvm::cast<llvm::BranchInst>(*kernel_.facts.operations[side.branch]);
  const Structure& structure = kernel_.facts.structure;
  Summaries& summaries = questions().summaries();
  Term condition = summaries.conditionToTake(branch, side.successor);
  // A side that every turn must take is taken in the first, if in any.
  const llvm::Loop* loop = structure.loops().getLoopFor(branch.getParent());
  if (loop && loop->getLoopLatch() &&
      structure.dominators().dominates(
          llvm::BasicBlockEdge(branch.getParent(), branch.getSuccessor(side.successor)),
          loop->getLoopLatch()))
    condition = condition & ~summaries.turnOf(*loop).isNonZero();
  return condition;
}

std::optional<Scenario> Steerer::solve(llvm::ArrayRef<Term> conditions, const Past& base, Freedom freedom,
                                       std::string_view goal, bool insists) {
  Query query = questions().queryFor(conditions, base.scenario, freedom);
  if (!insists) query.searchLimit = kShortSearch;
  const Answer answer = insists ? solver_.decide(query) : solver_.decideQuickly(query);
  std::optional<Scenario> scenario =
      answer.isSat() ? questions().scenarioFor(answer.model, conditions, base.scenario) : std::nullopt;
  if (scenario) scenario->goal = goal;
  return scenario;
}

/// Marks the side as dead if it is.
std::optional<SymbolValues> Steerer::modelFor(BranchSide side, const Term& condition, const Past& base) {
  Answer answer = solver_.decideQuickly(questions().localPartOf(condition));
  if (!answer.isUnsat()) {
    answer = solver_.decideQuickly(questions().queryFor(condition, base.scenario, Freedom::Sensible));
    if (!answer.isSat())
      answer = solver_.decide(questions().queryFor(condition, base.scenario, Freedom::Any));
  }
  if (answer.isUnsat()) paths_.markDead(side);
  return answer.isSat() ? std::optional(std::move(answer.model)) : std::nullopt;
}

/// Where made-up data decides a branch, either side will do.
std::optional<Scenario> Steerer::forcing(llvm::ArrayRef<BranchSide> sides, const Past& base) {
  std::optional<Scenario> scenario = questions().scenarioFor({}, {}, base.scenario);
  if (!scenario) return std::nullopt;
  scenario->goal = "data that takes another branch";
  scenario->places = base.scenario.places;
  for (const BranchSide side : sides) {
    if (!base.trace.branches[side.branch].restsOnData || !forcedSides_.insert(side).second) continue;
    // A forced test of an index leaves the index where the test would never have let it be.
    const auto& branch = llvm::cast<llvm::BranchInst>(*kernel_.facts.operations[side.branch]);
    const Dependence tested = kernel_.facts.dependences.of(branch.getCondition());
    const bool testsIndex = tested.growth.variesByThread() || !tested.loopBounds.empty();
    scenario->steering.sides[side.branch] = {side.successor == 0,
                                             testsIndex && !llvm::isa<llvm::FCmpInst>(branch.getCondition())
                                                 ? DataControl::Selective
                                                 : DataControl::Uniform};
  }
  return scenario;
}

std::optional<Scenario> Steerer::towardsBranches(bool mayRun) {
  const std::vector<BranchSide> frontier = paths_.frontier(isThorough_ && mayRun);
  const auto getsTo = [](BranchSide side) {
    return [side](const Trace& trace) { return trace.branches[side.branch].takenSides != 0; };
  };
  for (const auto [index, side] : llvm::enumerate(frontier)) {
    if (!solvedSides_.insert(side).second) continue;
    const Past& base = *baseFor(getsTo(side));
    const auto& branch = llvm::cast<llvm::BranchInst>(*kernel_.facts.operations[side.branch]);
    const bool restsOnData = base.trace.branches[side.branch].restsOnData;
    if (!restsOnData && hasTriedAll(branch, *branch.getCondition(), base)) {
      paths_.markDead(side);
      continue;
    }
    std::vector<Term> conditions{conditionOf(side)};
    const bool isOpaque =
        questions().mentions(questions().summaries().of(branch.getCondition()), Kind::Opaque);
    const std::optional<SymbolValues> model = modelFor(side, conditions[0], base);
    std::optional<Scenario> scenario = model && mayRun && !(isOpaque && restsOnData)
                                           ? questions().scenarioFor(*model, conditions, base.scenario)
                                           : std::nullopt;
    if (!scenario) continue;

    // One run may as well serve several sides.
    scenario->goal = "a path that no other run took";
    for (const BranchSide other :
         llvm::ArrayRef(frontier).drop_front(index + 1).take_front(kMostSidesInOneRun)) {
      if (solvedSides_.contains(other) || scenario->hasDegenerateSize) continue;
      conditions.push_back(conditionOf(other));
      std::optional<Scenario> both = solve(conditions, base, Freedom::Sensible, scenario->goal);
      both ? void(scenario = std::move(both)) : conditions.pop_back();
    }
    return scenario;
  }

  for (const BranchSide side : paths_.frontier(isThorough_)) {
    const Past* base = baseFor([&](const Trace& trace) { return trace.branches[side.branch].restsOnData; });
    if (!mayRun || !base || forcedSides_.contains(side)) continue;
    if (std::optional<Scenario> scenario = forcing(paths_.frontier(isThorough_), *base)) return scenario;
  }
  return std::nullopt;
}

/// The textbook missing barrier shows only when a tile is filled for the second time.
std::optional<Scenario> Steerer::towardsSecondTurn() {
  while (nextLoop_ < kernel_.program.loops.size()) {
    const uint32_t index = nextLoop_++;
    const llvm::Loop& loop = *(kernel_.facts.loops.begin() + index)->first;
    const auto sharedStore = llvm::find_if(kernel_.program.loops[index].stores, [&](AccessId store) {
      return kernel_.described.accesses[store].space == MemorySpace::Shared && paths_.hasReached(store);
    });
    if (paths_.repeatsOf(index) >= 2 || !loop.getLoopLatch() ||
        sharedStore == kernel_.program.loops[index].stores.end() ||
        !kernel_.program.loops[index].facts->synchronizes)
      continue;
    Summaries& summaries = questions().summaries();
    const Term turn = summaries.turnOf(loop);
    const Term fillsAgain =
        summaries.conditionToReach(kernel_.facts.accesses[*sharedStore].instruction->getParent());
    const Past& base = *baseFor([&](const Trace& trace) { return trace.reachedAccesses[*sharedStore]; });
    // A third turn leaves no doubt that the second was a whole one.
    for (const uint64_t wanted : {2, 1})
      if (std::optional<Scenario> scenario =
              solve({fillsAgain, Term::binary(TermOp::Equal, turn, Term::constant(wanted, 32))}, base,
                    Freedom::Sensible, "a second turn of a loop", wanted == 1))
        return scenario;
  }
  return std::nullopt;
}

/// A barrier that rare data skips is missed only by the next turn, so that data and that turn need one run.
std::optional<Scenario> Steerer::towardsTurnAfterRareData() {
  while (nextRepeatedLoop_ < kernel_.program.loops.size()) {
    const uint32_t index = nextRepeatedLoop_++;
    const Past* base = baseFor([&](const Trace& trace) { return trace.repeats[index] >= 2; });
    if (!base || !kernel_.program.loops[index].facts->synchronizes) continue;
    const llvm::Loop& loop = *(kernel_.facts.loops.begin() + index)->first;
    const auto forced = llvm::find_if(past_, [&](const Past& past) {
      return past.trace.repeats[index] < 2 &&
             llvm::any_of(
                 past.scenario.steering.sides,
                 [&](const auto& side) { return loop.contains(kernel_.facts.operations[side.first]); });
    });
    std::optional<Scenario> scenario =
        forced == past_.end() ? std::nullopt : questions().scenarioFor({}, {}, base->scenario);
    if (!scenario) continue;
    scenario->places = base->scenario.places;
    scenario->steering.sides = forced->scenario.steering.sides;
    scenario->goal = "a second turn after data that takes another branch";
    return scenario;
  }
  return std::nullopt;
}

/// A flag that an argument has cleared and that data raises needs the arguments of one run and the data of
/// another.
std::optional<Scenario> Steerer::towardsMeeting() {
  const llvm::ArrayRef<AccessFacts> accesses = kernel_.facts.accesses;
  const auto reaching = [&](AccessId first, AccessId second) {
    return baseFor(
        [&](const Trace& trace) { return trace.reachedAccesses[first] && trace.reachedAccesses[second]; });
  };
  while (nextStore_ < accesses.size()) {
    const AccessId raises = nextStore_++;
    const AccessFacts& known = accesses[raises];
    if (!known.storesConstant || !known.control.all.hasData() || known.address.all.variesByThread()) continue;
    for (const auto [other, each] : llvm::enumerate(accesses)) {
      if (!each.storesConstant || addressOf(*each.instruction) != addressOf(*known.instruction) ||
          !reaching(raises, raises) || !reaching(other, other) || reaching(raises, other))
        continue;
      const Scenario& withData = reaching(raises, raises)->scenario;
      std::optional<Scenario> scenario = questions().scenarioFor({}, {}, reaching(other, other)->scenario);
      if (!scenario) continue;
      scenario->seed = withData.seed;
      scenario->steering = withData.steering;
      scenario->goal = "two stores that had not met";
      return scenario;
    }
  }
  return std::nullopt;
}

std::optional<Scenario> Steerer::towardsBound() {
  while (nextBound_ < kernel_.facts.indexBounds.size()) {
    const IndexBound& stated = kernel_.facts.indexBounds[nextBound_++];
    const Past* base = baseFor([&](const Trace& trace) { return trace.reachedAccesses[stated.access]; });
    if (!base || overrunAccesses_.contains(stated.access)) continue;
    Summaries& summaries = questions().summaries();
    const Term index = summaries.of(stated.index);
    const Term bound = summaries.of(stated.bound);
    if (!index || !bound || questions().mentions(index, Kind::Opaque)) continue;
    const Term reaches =
        summaries.conditionToReach(kernel_.facts.accesses[stated.access].instruction->getParent());
    if (std::optional<Scenario> scenario =
            solve({reaches, ~isLess(index, bound), isLess(Term::constant(0, 64), bound)}, *base,
                  Freedom::Sensible, "an index that reaches its bound"))
      return scenario;
  }
  return std::nullopt;
}

/// Null where the array's size or the address is not known, or all addresses have been seen.
Term Steerer::conditionToOverrun(AccessId access, const Past& base) {
  const AccessFacts& known = kernel_.facts.accesses[access];
  const Array& array = base.trace.arrays[base.trace.lastArrays[access]];
  const llvm::Value* address = addressOf(*known.instruction);
  const llvm::Value* object = llvm::getUnderlyingObjectAggressive(address);
  const unsigned bytes = kernel_.described.accesses[access].bytes;
  if (!array.bytes || kernel_.described.accesses[access].isImplicit) return {};
  if (known.address.all.hasData() && !known.spansHalfItsRange(array, bytes)) return {};

  Term size =
      array.isDynamicShared ? case_.launch.sharedBytes.resized(64, false) : Term::constant(*array.bytes, 64);
  Term start = Term::constant(0, 64);
  if (array.buffer) {
    if (primitiveOf(*object) != Primitive::Parameter) return {};
    size = case_.isolated.buffers[*array.buffer].bytes;
    start = case_.slotPointers[selectorOf(*object)]->offset;
  }
  if (size.value() && hasTriedAll(*known.instruction, *address, base)) return {};
  Summaries& summaries = questions().summaries();
  const Term offset = start + summaries.offsetOf(address, object);
  if (questions().mentions(offset, Kind::Opaque)) return {};
  return summaries.conditionToReach(known.instruction->getParent()) &
         (isLess(offset, Term::constant(0, 64)) | isLess(size, offset + Term::constant(bytes, 64)));
}

std::optional<Scenario> Steerer::towardsOverrun() {
  while (nextAccess_ < kernel_.facts.accesses.size() && overrunQueries_ < kMostOverrunQueries) {
    const AccessId access = nextAccess_++;
    const Past* base = baseFor([&](const Trace& trace) { return trace.reachedAccesses[access]; });
    const Term condition =
        base && !overrunAccesses_.contains(access) ? conditionToOverrun(access, *base) : Term();
    if (!condition || condition.value() == 0) continue;
    ++overrunQueries_;
    if (std::optional<Scenario> scenario =
            solve(condition, *base, Freedom::Inputs, "an index outside its array"))
      return scenario;
  }
  return std::nullopt;
}

std::optional<Scenario> Steerer::next(bool mayRun) {
  if (past_.empty()) return std::nullopt;
  std::optional<Scenario> scenario = towardsBranches(mayRun);
  if (!isThorough_ || !mayRun) return scenario;
  for (const auto towards : {&Steerer::towardsSecondTurn, &Steerer::towardsTurnAfterRareData,
                             &Steerer::towardsMeeting, &Steerer::towardsBound, &Steerer::towardsOverrun})
    if (!scenario) scenario = (this->*towards)();
  return scenario;
}

} // namespace cudalint
