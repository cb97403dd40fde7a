#include "analysis/link/FactSet.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace cudalint {
namespace {

/// A deeper one is what a long dispatch leaves behind: that one of its cases was taken.
constexpr unsigned kDeepestFact = 80;
constexpr size_t kMostConstants = 12;
constexpr size_t kMostSymbolsToVary = 8;
constexpr int64_t kLargestBound = int64_t{1} << 40;

std::vector<int64_t> constantsIn(const Term& fact) {
  std::vector<int64_t> constants;
  fact.forEachPart([&](const Term& part) {
    if (part.value()) return;
    for (const Term& operand : part.operands()) {
      const std::optional<int64_t> value = operand.signedValue();
      if (value && operand.bits() > 1 && *value > -kLargestBound && *value < kLargestBound &&
          constants.size() < kMostConstants && !llvm::is_contained(constants, *value))
        constants.push_back(*value);
    }
  });
  return constants;
}

/// Going up is better than going down, and a negative size is the last resort.
double distanceBetween(int64_t from, int64_t to) {
  if (to <= 0 && from > 0) return to == 0 ? 100 : 200;
  const double ratio =
      std::log2((std::abs(static_cast<double>(to)) + 1) / (std::abs(static_cast<double>(from)) + 1));
  return ratio >= 0 ? ratio : 0.5 - ratio;
}

void addNumbersAround(int64_t value, int64_t landmark, std::vector<int64_t>& numbers) {
  numbers.insert(numbers.end(), {landmark, landmark - 1, landmark + 1});
  // `n % 4 == 0` and `(n & 3) == 0`.
  for (const int64_t step : {landmark, landmark + 1})
    if (step > 1) numbers.insert(numbers.end(), {(value + step - 1) / step * step, value / step * step});
  if (landmark > 0 && value > 0) numbers.insert(numbers.end(), {landmark / value, landmark / 2});
  if (int64_t product = 0; llvm::MulOverflow(value, landmark, product) == 0 && product < kLargestBound)
    numbers.push_back(product);
}

} // namespace

// `needed <= properties.totalGlobalMem` can always be met by the one symbol that nothing else speaks of.
void FactSet::dropFactsWithPrivateSymbols(std::vector<Fact>& facts, const SymbolSet& relevant) {
  for (size_t dropped = 1; dropped != 0;) {
    std::map<SymbolId, unsigned> mentions;
    for (const Fact& fact : facts)
      for (const SymbolId symbol : fact.symbols)
        ++mentions[symbol];
    dropped = std::erase_if(facts, [&](const Fact& fact) {
      // An equation may be all that ties an instantiation to its block.
      const bool isTooDeep = fact.term.depth() > kDeepestFact && fact.term.op() != TermOp::Equal;
      const bool drops = isTooDeep || llvm::any_of(fact.symbols, [&](SymbolId id) {
                           return mentions[id] == 1 && !relevant.contains(id);
                         });
      if (drops) boundedOutOfSight_.insert(fact.symbols.begin(), fact.symbols.end());
      return drops;
    });
  }
}

FactSet::FactSet(llvm::ArrayRef<Term> facts, SymbolSet& symbols, SymbolSet boundedOutOfSight)
    : boundedOutOfSight_(std::move(boundedOutOfSight)) {
  std::vector<Fact> pending;
  for (const Term& fact : facts)
    if (fact.value() != 1) pending.push_back({fact, fact.symbols()});
  dropFactsWithPrivateSymbols(pending, symbols);
  for (size_t kept = 1; kept != 0;) {
    kept = std::erase_if(pending, [&](const Fact& fact) {
      if (!fact.symbols.empty() &&
          llvm::none_of(fact.symbols, [&](SymbolId id) { return symbols.contains(id); }))
        return false;
      symbols.insert(fact.symbols.begin(), fact.symbols.end());
      facts_.push_back({fact.term, fact.symbols, constantsIn(fact.term)});
      return true;
    });
  }
}

std::vector<Term> FactSet::terms() const {
  std::vector<Term> all;
  all.reserve(facts_.size());
  for (const Fact& fact : facts_)
    all.push_back(fact.term);
  return all;
}

unsigned FactSet::violationsOf(const SymbolValues& values) const {
  TermEvaluator evaluate(values);
  return llvm::count_if(facts_, [&](const Fact& fact) { return evaluate(fact.term) == 0; });
}

bool FactSet::repairOne(const Fact& fact, SymbolValues& values) const {
  std::optional<std::tuple<int, double, SymbolId, int64_t>> best;
  for (const SymbolId symbol :
       llvm::make_range(fact.symbols.begin(),
                        std::next(fact.symbols.begin(), std::min(fact.symbols.size(), kMostSymbolsToVary)))) {
    const int64_t value = values.try_emplace(symbol, 1).first->second;
    std::vector<int64_t> numbers{
        0,         1,
        2,         value + 1,
        value - 1, value * 2,
        value / 2, static_cast<int64_t>(llvm::PowerOf2Ceil(std::max<int64_t>(1, value)))};
    for (const Fact& related : facts_)
      if (related.symbols.contains(symbol) && (&related == &fact || related.symbols.size() == 1))
        for (const int64_t constant : related.constants)
          addNumbersAround(value, constant, numbers);
    // `a == b * c` is met by giving `a` the value of the other side.
    TermEvaluator evaluate(values);
    const Term comparison = fact.term.op() == TermOp::Xor ? fact.term.operands()[0] : fact.term;
    for (const Term& side : comparison.operands())
      addNumbersAround(value, evaluate.signedValue(side) % kLargestBound, numbers);
    for (const SymbolId other : fact.symbols)
      addNumbersAround(value, values.try_emplace(other, 1).first->second, numbers);
    llvm::sort(numbers);
    numbers.erase(llvm::unique(numbers), numbers.end());
    std::vector<std::pair<double, int64_t>> nearestFirst;
    nearestFirst.reserve(numbers.size());
    for (const int64_t number : numbers)
      nearestFirst.emplace_back(distanceBetween(value, number), number);
    llvm::sort(nearestFirst);

    const auto brokenBefore = static_cast<int>(llvm::count_if(facts_, [&](const Fact& other) {
      return other.symbols.contains(symbol) && evaluate(other.term) == 0;
    }));
    for (const auto& [distance, number] : nearestFirst) {
      // Not even mending every fact would then do better, with this number or a further one.
      if (best && *best < std::tuple(-brokenBefore, distance, symbol, number)) break;
      values[symbol] = number;
      TermEvaluator changed(values);
      if (changed(fact.term) == 0) continue;
      const auto isBroken = [&](const Fact& other) {
        return other.symbols.contains(symbol) && changed(other.term) == 0;
      };
      const std::tuple candidate{static_cast<int>(llvm::count_if(facts_, isBroken)) - brokenBefore, distance,
                                 symbol, number};
      best = std::min(best.value_or(candidate), candidate);
    }
    values[symbol] = value;
  }
  if (best) values[std::get<2>(*best)] = std::get<3>(*best);
  return best.has_value();
}

bool FactSet::repair(SymbolValues& values) const {
  constexpr unsigned kRounds = 3;
  for (unsigned round = 0; round < kRounds && !holdFor(values); ++round)
    for (const Fact& fact : facts_)
      if (TermEvaluator(values)(fact.term) == 0) repairOne(fact, values);
  return holdFor(values);
}

std::optional<SymbolValues> FactSet::satisfyNear(const SymbolValues& wanted, Solver& solver) {
  if (areContradictory_) return std::nullopt;
  SymbolValues values = wanted;
  if (repair(values)) {
    if (!solution_) solution_ = values;
    return values;
  }
  if (!solution_ && !std::exchange(hasAskedSolver_, true)) {
    Answer answer = solver.decide({.conditions = terms(), .near = values});
    areContradictory_ = answer.isUnsat();
    if (answer.isSat()) solution_ = std::move(answer.model);
  }
  if (!solution_ || !holdFor(*solution_)) return std::nullopt;

  values = *solution_;
  for (const auto& [symbol, value] : wanted) {
    SymbolValues nearer = values;
    nearer[symbol] = value;
    if (holdFor(nearer)) values = std::move(nearer);
  }
  return values;
}

std::optional<int64_t> FactSet::statedBoundOf(SymbolId symbol, const SymbolValues& satisfying) const {
  if (boundedOutOfSight_.contains(symbol)) return std::nullopt;
  std::optional<int64_t> bound;
  const auto start = satisfying.find(symbol);
  for (const Fact& fact : facts_) {
    const bool isNegated = fact.term.op() == TermOp::Xor;
    const Term test = isNegated ? fact.term.operands()[0] : fact.term;
    const bool isOrder = test.op() == TermOp::SLess || test.op() == TermOp::ULess;
    const bool isFixed =
        test.op() == TermOp::Equal && !isNegated && test.operands()[0].core().op() == TermOp::Symbol;
    if (fact.symbols != SymbolSet{symbol} || start == satisfying.end() || (!isOrder && !isFixed)) continue;

    const auto holdsAt = [&](int64_t value) {
      const SymbolValues alone{{symbol, value}};
      TermEvaluator evaluate(alone);
      return evaluate(fact.term) != 0 || evaluate.hasOverflowed();
    };
    int64_t low = std::max<int64_t>(1, start->second);
    int64_t high = low;
    const int64_t limit = test.operands()[0].bits() > 32 ? kLargestBound : INT32_MAX;
    while (high < limit && holdsAt(high))
      low = std::exchange(high, std::min(limit, high * 2));
    if (holdsAt(high)) continue;
    while (high - low > 1)
      (holdsAt(low + (high - low) / 2) ? low : high) = low + (high - low) / 2;
    bound = std::min(bound.value_or(low), low);
  }
  return bound;
}

} // namespace cudalint
