#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/eval/OuterWrites.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr unsigned kShortLoopTurns = 8;
constexpr unsigned kUncountedTurns = 16;
/// Enough for `while (p < n) p *= 2` to pass any 32-bit size.
constexpr unsigned kDoublingTurns = 30;
// Without these, a deep nest of loops would take all the steps that there are.
constexpr uint64_t kStepsForExactTurns = 10'000;
constexpr uint64_t kStepsForLaterTurns = 25'000;
/// Each turn of a short loop may try another block size.
constexpr uint64_t kStepsForShortLoop = 150'000;
constexpr unsigned kLargestTurn = 1U << 20;
constexpr unsigned kMostTries = 8;

} // namespace

std::optional<LoopRunner::Counter> LoopRunner::counterOf(const LoopParts& loop) {
  const auto* comparison = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop.condition);
  if (!comparison || !loop.increment ||
      !llvm::is_contained({clang::BO_LT, clang::BO_LE, clang::BO_NE}, comparison->getOpcode()))
    return std::nullopt;
  // The step and the limit are only looked at.
  std::optional<llvm::SaveAndRestore<State>> state;
  if (isStrict) state.emplace(path.state());
  Counter counter;
  Value step = Value::integer(Term::constant(1, 32));
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(loop.increment); unary && unary->isIncrementOp()) {
    counter.variable = unary->getSubExpr();
  } else if (const auto* sum = dyn_cast<clang::BinaryOperator>(loop.increment);
             sum && sum->getOpcode() == clang::BO_AddAssign) {
    counter.variable = sum->getLHS();
    step = parts.expressions.evaluate(sum->getRHS());
  }
  if (!counter.variable || !variableIn(counter.variable) ||
      variableIn(counter.variable) != variableIn(comparison->getLHS()))
    return std::nullopt;
  const Value start = memory.read(parts.expressions.evaluate(counter.variable), *counter.variable);
  const Value limit = parts.expressions.evaluate(comparison->getRHS());
  if (!start.isInteger() || !step.isInteger() || !limit.isInteger()) return std::nullopt;

  const unsigned bits = start.term.bits();
  counter.start = start.term;
  counter.limit = limit.term;
  counter.step = step.term.resized(bits, true);
  const Term slack = counter.step - Term::constant(comparison->getOpcode() == clang::BO_LE ? 0 : 1, bits);
  counter.tripCount =
      Term::binary(TermOp::SDiv, limit.term.resized(bits, true) - start.term + slack, counter.step);
  return counter;
}

bool LoopRunner::roundUp(const LoopParts& loop) {
  const std::optional<Rounding> rounding = roundingOf(loop);
  if (!rounding || rounding->remainder->HasSideEffects(contextOf(*rounding->remainder))) return false;
  const Value address = parts.expressions.evaluate(rounding->size);
  const Value size = memory.read(address, *rounding->size);
  const Value operand = parts.expressions.evaluate(rounding->remainder->getRHS());
  if (!size.isInteger() || !operand.isInteger()) return false;
  const bool isMask = rounding->remainder->getOpcode() == clang::BO_And;
  if (isMask && !llvm::isMask_64(operand.term.value().value_or(0))) return false;
  const unsigned bits = size.term.bits();
  const Term multiple = operand.term.resized(bits, true) + Term::constant(isMask ? 1 : 0, bits);
  const TermOp division = rounding->size->getType()->isSignedIntegerType() ? TermOp::SDiv : TermOp::UDiv;
  const Term count = Term::binary(division, size.term + multiple - Term::constant(1, bits), multiple);
  memory.write(address, Value::integer(count * multiple), *rounding->size);
  return true;
}

bool LoopRunner::runTurn(const LoopParts& loop, bool skipsTest) {
  parts.statements.execute(loop.testedVariable);
  const Term continues =
      loop.condition && !skipsTest ? parts.expressions.test(loop.condition) : Term::boolean(true);
  if (continues.value() != 1) {
    State& leaving = stack.top().breaks.back().emplace_back(path.state());
    leaving.assume(~continues);
    path.state().assume(continues);
  }
  stack.top().continues.emplace_back();
  parts.statements.execute(loop.variable);
  parts.statements.execute(loop.body);
  std::vector<State> continued = std::move(stack.top().continues.back());
  stack.top().continues.pop_back();
  path.join(std::move(continued));
  parts.statements.execute(loop.increment);
  return continues.value().has_value();
}

bool LoopRunner::runsToItsLimit(const LoopParts& loop, const Counter& counter, const Term& start) {
  if (mayBreak(*loop.body) || loop.condition->HasSideEffects(contextOf(*loop.whole)) ||
      counter.step.signedValue().value_or(0) <= 0)
    return false;
  const std::optional<Counter> next = counterOf(loop);
  return next && next->limit.sameAs(counter.limit) &&
         next->start.core().sameAs((start + counter.step).core());
}

Term LoopRunner::placeInAnyTurn(const Counter& counter) {
  const unsigned bits = counter.start.bits();
  const Term turn =
      store.newSymbol(std::string(kTurnName), bits, SymbolOrigin::Input, stack.turns.back().turn);
  path.state().assume(
      isStrict ? ~Term::binary(TermOp::SLess, turn, Term::constant(0, bits))
               : Term::binary(TermOp::ULess, turn, Term::constant(kLargestTurn, 64).resized(bits, false)));
  Term position = counter.start + turn * counter.step;
  memory.store(parts.expressions.evaluate(counter.variable), Value::integer(position),
               counter.variable->getType());
  return position;
}

bool LoopRunner::hasStepped(const LoopParts& loop, const Counter& counter, const Term& position) {
  const std::optional<Counter> next = counterOf(loop);
  return next && next->step.sameAs(counter.step) &&
         next->start.core().sameAs((position + counter.step).core());
}

bool LoopRunner::isAboutToWrap(const LoopParts& loop) {
  const auto* test = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop.condition);
  if (!test || !llvm::is_contained({clang::BO_LT, clang::BO_LE}, test->getOpcode())) return false;
  const llvm::SaveAndRestore state(path.state());
  const Term size = parts.expressions.evaluate(test->getLHS()).term.core();
  const clang::QualType type = test->getLHS()->IgnoreImpCasts()->getType();
  return type->isIntegerType() && context.getIntWidth(type) == 32 &&
         size.value() >= uint64_t{1} << kDoublingTurns;
}

void LoopRunner::coverRemainingTurns(const LoopParts& loop, uint64_t lastStep) {
  std::optional<Counter> counter = counterOf(loop);
  // A narrow counter wraps as a matter of course.
  if (counter && counter->start.bits() < 32) counter.reset();
  Widening widening{.loop = llvm::stable_hash_combine(stack.turns.back().loop, 0)};
  State head = path.state();
  const HostFrame frame = stack.top();
  const auto standsForAll = [&] {
    widening.firstNew = store.nextObject();
    const Term position = counter ? placeInAnyTurn(*counter) : Term();
    runTurn(loop, false);
    if (!path.isRunning()) return true;
    const bool losesCounter = counter && !hasStepped(loop, *counter, position);
    if (losesCounter) counter.reset();
    if (counter)
      memory.store(parts.expressions.evaluate(counter->variable), Value::integer(counter->start),
                   counter->variable->getType());
    return !store.widen(head, path.state(), widening) && !losesCounter;
  };
  for (unsigned tries = 0; tries < kMostTries && path.stepsSpent() < lastStep; ++tries) {
    if (environment.tryLaterTurn(standsForAll)) {
      // Each way out is among the breaks by now.
      return path.isExhausted() ? path.hide(*loop.whole) : path.end();
    }
    stack.top() = frame;
    path.state() = head;
  }
  parts.escapes.passOver(*loop.whole);
  if (mayJump(*loop.whole)) return parts.statements.giveUpAtJump();
  if (!mayReturn(*loop.whole)) return;
  const Term returns = arithmetic.truthOf({});
  stack.top().returns.emplace_back(path.state(), Value{}).first.assume(returns);
  path.state().assume(~returns);
}

void LoopRunner::summarizeRemainingTurns(const LoopParts& loop, const std::optional<Counter>& counter,
                                         const State& entry, bool runsTurn) {
  // The turns that were run need not show all that the loop changes.
  const OuterWrites writes = outerWritesOf({loop.variable, loop.body});
  unsigned forgotten = store.forgetChanges(path.state(), entry);
  forgotten += parts.escapes.forget(writes.assigned);
  std::vector<Stride> strides;
  if (!runsTurn) {
    parts.escapes.forget(writes.lent);
    if (environment.matters(*loop.whole)) environment.onLostCode();
  } else {
    const Term position = counter ? placeInAnyTurn(*counter) : Term();
    const State before = path.state();
    environment.inLaterTurns(counter && forgotten <= 1, [&] { runTurn(loop, false); });
    if (counter && path.isRunning()) strides = store.stridesBetween(before, path.state());
    if (!strides.empty() && !runsToItsLimit(loop, *counter, position)) strides.clear();
    if (!path.state().isLive) path.state() = before;
    store.restoreInputs(path.state(), before);
  }
  // A loop that is left early may have changed things that a full turn does not.
  path.join(std::exchange(stack.top().breaks.back(), {}));
  store.forgetChanges(path.state(), entry);
  if (strides.empty()) return;
  const Term none = Term::constant(0, counter->tripCount.bits());
  const Term turns =
      Term::select(Term::binary(TermOp::SLess, none, counter->tripCount), counter->tripCount, none);
  for (const Stride& stride : strides)
    store.advance(path.state(), entry, stride, turns);
}

void LoopRunner::run(const LoopParts& loop) {
  // `do { ... } while (0)` only wraps a macro's statements.
  if (loop.testsLast && loop.condition && !loop.condition->isValueDependent() &&
      loop.condition->isIntegerConstantExpr(contextOf(*loop.whole)) &&
      parts.expressions.test(loop.condition).value() == 0) {
    stack.top().breaks.emplace_back();
    runTurn(loop, true);
    std::vector<State> exits = std::move(stack.top().breaks.back());
    stack.top().breaks.pop_back();
    return path.join(std::move(exits));
  }
  if (roundUp(loop)) return;
  const std::optional<Counter> counter = counterOf(loop);
  const std::optional<int64_t> trips = counter ? counter->tripCount.signedValue() : std::nullopt;
  const bool isShort = trips && *trips <= kShortLoopTurns;
  const bool isDoubling = !counter && onlyScales(loop);
  const unsigned effectsBefore = environment.effects();
  const State entry = path.state();

  stack.turns.push_back({++loops_, 0, units.positionOf(*loop.whole), counter ? counter->tripCount : Term(),
                         stack.callers(units).size()});
  stack.top().breaks.emplace_back();
  bool isConcrete = true;
  bool matters = environment.matters(*loop.whole);
  const uint64_t stepsBefore = path.stepsSpent();
  const auto exactTurns = [&]() -> unsigned {
    if (path.stepsSpent() - stepsBefore > (isShort ? kStepsForShortLoop : kStepsForExactTurns)) return 1;
    if (isDoubling) return kDoublingTurns;
    if (isShort) return kShortLoopTurns + 1;
    if (!counter && isConcrete && stack.top().breaks.back().empty()) return kUncountedTurns;
    if (isStrict) return loop.testsLast ? 1 : 0;
    return matters ? 2 : 1;
  };
  for (; path.isRunning() && stack.turns.back().turn < exactTurns(); ++stack.turns.back().turn) {
    isConcrete &= runTurn(loop, loop.testsLast && stack.turns.back().turn == 0);
    matters |= environment.effects() != effectsBefore;
  }

  if (path.state().isLive ? !path.isRunning() : path.state().abandonedFor.has_value())
    path.cutShort(*loop.whole);
  const bool isOpenEnded = path.isRunning();
  if (isOpenEnded && isStrict && !(isDoubling && isAboutToWrap(loop))) {
    coverRemainingTurns(loop, stepsBefore + (matters ? kStepsForShortLoop : kStepsForExactTurns));
  } else if (isOpenEnded && !isDoubling) {
    const bool isAffordable = path.stepsSpent() - stepsBefore <= kStepsForLaterTurns;
    if (!isAffordable) path.cutShort(*loop.whole);
    summarizeRemainingTurns(loop, counter, entry, isAffordable);
  }
  path.join(std::move(stack.top().breaks.back()));
  stack.top().breaks.pop_back();
  stack.turns.pop_back();
  if (isOpenEnded) path.state().facts = entry.facts;
}

} // namespace cudalint
