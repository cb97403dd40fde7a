#include "analysis/scenarios/Questions.h"

namespace cudalint {
namespace {

using Kind = SummaryVariable::Kind;

constexpr int64_t kLargestSensibleSize = 1 << 26;

void addConjuncts(const Term& condition, llvm::SmallDenseSet<uint64_t, 16>& seen,
                  std::vector<Term>& conjuncts) {
  if (condition.value() == 1 || !seen.insert(condition.hash()).second) return;
  if (condition.op() != TermOp::And) return conjuncts.push_back(condition);
  for (const Term& operand : condition.operands())
    addConjuncts(operand, seen, conjuncts);
}

std::vector<Term> conjunctsOf(llvm::ArrayRef<Term> conditions) {
  llvm::SmallDenseSet<uint64_t, 16> seen;
  std::vector<Term> conjuncts;
  for (const Term& condition : conditions)
    addConjuncts(condition, seen, conjuncts);
  return conjuncts;
}

SymbolSet symbolsIn(llvm::ArrayRef<Term> terms) {
  SymbolSet symbols;
  for (const Term& term : terms)
    term.collectSymbols(symbols);
  return symbols;
}

} // namespace

Summaries summariesOf(const KernelFacts& facts, const LaunchCase& launchCase) {
  std::vector<Summaries::Pointer> pointers;
  for (const auto [slot, pointer] : llvm::zip(facts.lowered.slots, launchCase.slotPointers)) {
    const bool isNonNull = llvm::any_of(launchCase.launch.arguments, [&](const ArgumentField& field) {
      return field.isKnownNonNull && field.parameter == slot.parameter && field.offset == slot.offset;
    });
    const bool isAllocated = pointer && pointer->buffer && pointer->offset.value() == 0 &&
                             launchCase.isolated.buffers[*pointer->buffer].kind != BufferKind::Unknown;
    pointers.push_back(pointer && !pointer->buffer ? Summaries::Pointer::Null
                       : isAllocated               ? Summaries::Pointer::Allocated
                       : isNonNull                 ? Summaries::Pointer::NonNull
                                                   : Summaries::Pointer::Unknown);
  }
  return {facts, launchCase.launch, launchCase.slotTerms, std::move(pointers),
          static_cast<SymbolId>(launchCase.symbols.size())};
}

Questions::Questions(const KernelFacts& facts, const LaunchCase& launchCase)
    : facts_(facts), case_(launchCase), summaries_(summariesOf(facts, launchCase)) {
  for (const Term& condition : conjunctsOf(launchCase.conditionsToRun()))
    background_.emplace_back(condition, condition.symbols());
}

Domain Questions::domainOf(SymbolId symbol, const Scenario& base, Freedom freedom) const {
  if (const SummaryVariable* variable = summaries_.variableOf(symbol)) {
    const bool isFixed =
        freedom == Freedom::Inputs && (variable->kind == Kind::IsNull || variable->kind == Kind::Skew);
    if (variable->kind == Kind::Loaded && freedom == Freedom::Sensible) return {-1, kLargestSensibleSize};
    return isFixed ? Domain{0, 0} : variable->domain;
  }
  const auto role = case_.roles.find(symbol);
  const Symbol& described = case_.symbols[symbol];
  const bool isSize = role != case_.roles.end() && role->second > SymbolRole::Flag;
  // Past these, arithmetic on sizes wraps, and nearly anything could be reached.
  if (freedom == Freedom::Any)
    return isSize ? Domain{-kLargestSensibleSize, int64_t{1} << (described.bits > 32 ? 40 : 30)} : Domain();
  const auto given = base.values.find(symbol);
  const int64_t value = given == base.values.end() ? 1 : given->second;
  const bool isShapeOrDevice = (role != case_.roles.end() && role->second == SymbolRole::BlockShape) ||
                               (described.origin == SymbolOrigin::Opaque && described.usual);
  if (isShapeOrDevice || (freedom == Freedom::Inputs && described.origin != SymbolOrigin::Input))
    return {value, value};
  if (!isSize) return {};
  // Any buffer can be overrun by making its own size absurdly small.
  const int64_t least = described.name == kTurnName ? 0 : freedom == Freedom::Inputs ? value : 1;
  return {std::min(value, least), std::max(value, kLargestSensibleSize)};
}

Query Questions::queryFor(llvm::ArrayRef<Term> conditions, const Scenario& base, Freedom freedom) const {
  Query query{.conditions = conjunctsOf(conditions)};
  SymbolSet symbols = symbolsIn(query.conditions);
  for (const Term& within : summaries_.placesWithin(symbols)) {
    within.collectSymbols(symbols);
    query.conditions.push_back(within);
  }
  // The facts that are not connected to these keep holding, as their symbols keep their values.
  std::vector<bool> isTaken(background_.size());
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const auto [index, fact] : llvm::enumerate(background_)) {
      if (isTaken[index] || llvm::none_of(fact.second, [&](SymbolId id) { return symbols.contains(id); }))
        continue;
      isTaken[index] = hasGrown = true;
      symbols.insert(fact.second.begin(), fact.second.end());
      query.conditions.push_back(fact.first);
    }
  const SymbolValues start = summaries_.valuesIn({{0, 0, 0}, {0, 0, 0}}, base.values);
  for (const SymbolId symbol : symbols) {
    query.domains[symbol] = domainOf(symbol, base, freedom);
    const SummaryVariable* variable = summaries_.variableOf(symbol);
    if (const auto value = start.find(symbol); value != start.end()) query.near[symbol] = value->second;
    if (variable && variable->kind == Kind::IsNull)
      query.near[symbol] = base.nullPointers.contains(variable->index) ? 1 : 0;
    if (const auto chosen = variable && variable->kind == Kind::Loaded
                                ? base.steering.loads.find(variable->index)
                                : base.steering.loads.end();
        chosen != base.steering.loads.end())
      query.near[symbol] = static_cast<int64_t>(chosen->second);
  }
  return query;
}

Query Questions::localPartOf(const Term& condition) const {
  Query query;
  for (const Term& conjunct : conjunctsOf(condition)) {
    const SymbolSet symbols = conjunct.symbols();
    const bool isLocal = llvm::all_of(symbols, [&](SymbolId symbol) {
      const SummaryVariable* variable = summaries_.variableOf(symbol);
      return variable && (variable->kind == Kind::Thread || variable->kind == Kind::Turn);
    });
    if (!isLocal) continue;
    query.conditions.push_back(conjunct);
    for (const SymbolId symbol : symbols) {
      query.domains[symbol] = summaries_.variableOf(symbol)->domain;
      query.near[symbol] = 0;
    }
  }
  return query;
}

bool Questions::mentions(const Term& term, Kind kind) const {
  return llvm::any_of(term.symbols(), [&](SymbolId symbol) {
    const SummaryVariable* variable = summaries_.variableOf(symbol);
    return variable && variable->kind == kind;
  });
}

void Questions::chooseLoad(AccessId load, int64_t value, Steering& steering) const {
  const llvm::Instruction& chosen = *facts_.accesses[load].instruction;
  for (const auto [id, other] : llvm::enumerate(facts_.accesses))
    if (other.instruction->isSameOperationAs(&chosen) && addressOf(*other.instruction) == addressOf(chosen))
      steering.loads[id] = value & llvm::maskTrailingOnes<uint64_t>(chosen.getType()->getIntegerBitWidth());
}

std::optional<Scenario> Questions::scenarioFor(const SymbolValues& model, llvm::ArrayRef<Term> conditions,
                                               const Scenario& base) const {
  Scenario scenario = base;
  scenario.hasRoundSizes |= base.kind == Scenario::Kind::Stated || base.kind == Scenario::Kind::Aligned;
  scenario.kind = Scenario::Kind::Steered;
  scenario.measuresCosts = false;
  const SymbolSet mentioned = symbolsIn(conditions);
  Dim3 place{0, 0, 0};
  for (const auto& [symbol, value] : model) {
    const SummaryVariable* variable = summaries_.variableOf(symbol);
    if (!variable) {
      const auto role = case_.roles.find(symbol);
      if (std::exchange(scenario.values[symbol], value) == value) continue;
      scenario.moved.insert(symbol);
      const bool movesSize = role != case_.roles.end() && role->second > SymbolRole::Flag;
      scenario.hasRoundSizes &= !movesSize;
      scenario.hasDegenerateSize |= movesSize && value <= 0 && case_.symbols[symbol].name != kTurnName;
      continue;
    }
    if (!mentioned.contains(symbol)) continue;
    switch (variable->kind) {
    case Kind::Block: place[variable->index] = value; break;
    case Kind::Turn: scenario.steering.turns[variable->index] = value; break;
    case Kind::Loaded: chooseLoad(variable->index, value, scenario.steering); break;
    case Kind::Skew: scenario.skews[variable->index] = value; break;
    case Kind::IsNull:
      scenario.nullPointers.erase(variable->index);
      if (value != 0) scenario.nullPointers.insert(variable->index);
      break;
    default: break;
    }
  }
  evaluateLaunch(scenario, case_);
  scenario.places = {place};
  const bool isInGrid = place.x < scenario.grid.x && place.y < scenario.grid.y && place.z < scenario.grid.z;
  return scenario.canRun && isInGrid ? std::optional(std::move(scenario)) : std::nullopt;
}

} // namespace cudalint
