// A short loop is run in full. Of any other, the first turns are run exactly, then one turn that stands for
// the rest, and whatever the loop changes is forgotten.
#include "frontend/host/Interpreter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr unsigned kShortLoopTurns = 8;
constexpr unsigned kUncountedTurns = 16;
/// Enough for `while (p < n) p *= 2` to pass any 32-bit size.
constexpr unsigned kDoublingTurns = 30;
constexpr unsigned kLargestTurn = 1U << 20;

bool contains(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt&)> predicate) {
  return statement && (predicate(*statement) ||
                       llvm::any_of(statement->children(),
                                    [&](const clang::Stmt* child) { return contains(child, predicate); }));
}

bool onlyScales(const clang::Stmt& loop) {
  const auto scales = [](const clang::Stmt& statement) {
    const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
    return operation && llvm::is_contained({clang::BO_MulAssign, clang::BO_DivAssign, clang::BO_ShlAssign,
                                            clang::BO_ShrAssign, clang::BO_Shl, clang::BO_Shr, clang::BO_Mul},
                                           operation->getOpcode());
  };
  const auto doesMore = [&](const clang::Stmt& statement) {
    return &statement != &loop &&
           llvm::isa<clang::CallExpr, clang::ArraySubscriptExpr, clang::ForStmt, clang::WhileStmt>(statement);
  };
  return contains(&loop, scales) && !contains(&loop, doesMore);
}

const clang::Decl* variableIn(const clang::Expr* expression) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  return reference ? reference->getDecl() : nullptr;
}

} // namespace

std::optional<Interpreter::Counter> Interpreter::counterOf(const LoopParts& loop) {
  const auto* comparison = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop.condition);
  if (!comparison || !loop.increment ||
      !llvm::is_contained({clang::BO_LT, clang::BO_LE, clang::BO_NE}, comparison->getOpcode()))
    return std::nullopt;
  Counter counter;
  Value step = Value::integer(Term::constant(1, 32));
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(loop.increment); unary && unary->isIncrementOp()) {
    counter.variable = unary->getSubExpr();
  } else if (const auto* sum = dyn_cast<clang::BinaryOperator>(loop.increment);
             sum && sum->getOpcode() == clang::BO_AddAssign) {
    counter.variable = sum->getLHS();
    step = evaluate(sum->getRHS());
  }
  if (!counter.variable || !variableIn(counter.variable) ||
      variableIn(counter.variable) != variableIn(comparison->getLHS()))
    return std::nullopt;
  const Value start = read(evaluate(counter.variable), *counter.variable);
  const Value limit = evaluate(comparison->getRHS());
  if (!start.isInteger() || !step.isInteger() || !limit.isInteger()) return std::nullopt;

  const unsigned bits = start.term.bits();
  counter.start = start.term;
  counter.step = step.term.resized(bits, true);
  const Term slack = counter.step - Term::constant(comparison->getOpcode() == clang::BO_LE ? 0 : 1, bits);
  counter.tripCount =
      Term::binary(TermOp::SDiv, limit.term.resized(bits, true) - start.term + slack, counter.step);
  return counter;
}

bool Interpreter::runTurn(const LoopParts& loop, bool skipsTest) {
  const Term continues = loop.condition && !skipsTest ? test(loop.condition) : Term::boolean(true);
  if (continues.value() != 1) {
    State& leaving = frame().breaks.back().emplace_back(state_);
    leaving.assume(~continues);
    state_.assume(continues);
  }
  frame().continues.emplace_back();
  execute(loop.variable);
  execute(loop.body);
  std::vector<State> continued = std::move(frame().continues.back());
  frame().continues.pop_back();
  join(std::move(continued));
  execute(loop.increment);
  return continues.value().has_value();
}

void Interpreter::summarizeRemainingTurns(const LoopParts& loop, const std::optional<Counter>& counter,
                                          const State& entry, bool usesGpu) {
  const unsigned forgotten = store_.forgetChanges(state_, entry);
  if (usesGpu) {
    if (counter) {
      const unsigned bits = counter->start.bits();
      const Term turn =
          store_.newSymbol(std::string(kTurnName), bits, SymbolOrigin::Input, turns_.back().turn);
      state_.assume(Term::binary(TermOp::ULess, turn, Term::constant(kLargestTurn, 64).resized(bits, false)));
      store_.store(state_, evaluate(counter->variable), Value::integer(counter->start + turn * counter->step),
                   counter->variable->getType());
    }
    const bool isExact = counter && forgotten <= 1;
    const llvm::SaveAndRestore onlyNew(recordsOnlyNewLaunches_, recordsOnlyNewLaunches_ || !isExact);
    const State before = state_;
    runTurn(loop, false);
    if (!state_.isLive) state_ = before;
  }
  // A loop that is left early may have changed things that a full turn does not.
  join(std::exchange(frame().breaks.back(), {}));
  store_.forgetChanges(state_, entry);
}

void Interpreter::executeLoop(const LoopParts& loop) {
  // `do { ... } while (0)` only wraps a macro's statements.
  if (loop.testsLast && loop.condition && !loop.condition->isValueDependent() &&
      loop.condition->isIntegerConstantExpr(context_) && test(loop.condition).value() == 0) {
    frame().breaks.emplace_back();
    runTurn(loop, true);
    std::vector<State> exits = std::move(frame().breaks.back());
    frame().breaks.pop_back();
    return join(std::move(exits));
  }
  const std::optional<Counter> counter = counterOf(loop);
  const std::optional<int64_t> trips = counter ? counter->tripCount.signedValue() : std::nullopt;
  const bool isShort = trips && *trips <= kShortLoopTurns;
  const bool isDoubling = !counter && onlyScales(*loop.whole);
  const unsigned eventsBefore = gpuEvents_;
  const State entry = state_;

  turns_.push_back(
      {++loops_, 0, unit_.positionOf(loop.whole->getBeginLoc()), counter ? counter->tripCount : Term()});
  frame().breaks.emplace_back();
  bool isConcrete = true;
  bool usesGpu = program_.graph.usesGpu(*loop.whole);
  const auto exactTurns = [&]() -> unsigned {
    if (isDoubling) return kDoublingTurns;
    if (isShort) return kShortLoopTurns + 1;
    if (!counter && isConcrete && frame().breaks.back().empty()) return kUncountedTurns;
    return usesGpu ? 2 : 1;
  };
  for (; isRunning() && turns_.back().turn < exactTurns(); ++turns_.back().turn) {
    isConcrete &= runTurn(loop, loop.testsLast && turns_.back().turn == 0);
    usesGpu |= gpuEvents_ != eventsBefore;
  }

  const bool isOpenEnded = isRunning();
  if (isOpenEnded && !isDoubling) summarizeRemainingTurns(loop, counter, entry, usesGpu);
  join(std::move(frame().breaks.back()));
  frame().breaks.pop_back();
  turns_.pop_back();
  if (isOpenEnded) state_.facts = entry.facts;
}

} // namespace cudalint
