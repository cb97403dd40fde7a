#include "frontend/host/eval/Path.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

// A step that copies a large state takes as long as many plain ones.
constexpr uint64_t kCellsPerStep = 16;
constexpr uint64_t kFactsPerStep = 32;

} // namespace

HostPath::HostPath(Store& store, HostCoverage& coverage, uint64_t steps)
    : store_(store), coverage_(coverage), allowance_(steps), stepLimit_(steps) {}

uint64_t HostPath::stepsSpent() const {
  return std::max(steps_, store_.work() / kCellsPerStep + factsCopied_ / kFactsPerStep);
}

std::optional<HostObstacle> HostPath::limitReached() const {
  if (stoppedFor_ || (steps_ < stepLimit_ && stepsSpent() < allowance_)) return stoppedFor_;
  return HostObstacle::StepLimit;
}

void HostPath::abandon(HostObstacle obstacle) {
  state_.isLive = false;
  state_.abandonedFor = obstacle;
}

bool HostPath::enter(const clang::Stmt& statement) {
  if (!isRunning()) {
    passOver(statement);
    return false;
  }
  ++steps_;
  coverage_.entered.insert(&statement);
  return true;
}

void HostPath::passOver(const clang::Stmt& statement) {
  if (const std::optional<HostObstacle> obstacle = state_.isLive ? limitReached() : state_.abandonedFor)
    skip(statement, *obstacle);
}

void HostPath::skip(const clang::Stmt& statement, HostObstacle obstacle) {
  coverage_.skipped.try_emplace(&statement, obstacle);
}

void HostPath::cutShort(const clang::Stmt& loop) {
  coverage_.cutShort.insert(&loop);
  state_.claims.clear();
}

Value HostPath::branch(const Term& condition, llvm::function_ref<Value()> ifTrue,
                       llvm::function_ref<Value()> ifFalse) {
  if (condition.value()) return condition.value() == 1 ? ifTrue() : ifFalse();
  factsCopied_ += state_.facts.size();
  State other = state_;
  const auto runWhere = [&](const Term& holds, llvm::function_ref<Value()> arm) {
    state_.assume(holds);
    Value result = state_.isLive || state_.abandonedFor ? arm() : Value{};
    std::swap(state_, other);
    return result;
  };
  const Value first = runWhere(condition, ifTrue);
  const Value second = runWhere(~condition, ifFalse);

  Value result = !state_.isLive ? second : !other.isLive ? first : store_.merge(condition, first, second);
  store_.merge(state_, other);
  return result;
}

// From the last to the first, so that the arms of each branch meet before anything else joins them.
void HostPath::join(std::vector<State> others) {
  for (State& other : llvm::reverse(others)) {
    if (state_.isLive && limitReached()) return;
    factsCopied_ += other.facts.size();
    store_.merge(other, state_);
    state_ = std::move(other);
  }
}

bool HostPath::attempt(uint64_t steps, llvm::function_ref<void()> run) {
  factsCopied_ += state_.facts.size();
  State before = state_;
  const llvm::SaveAndRestore limit(stepLimit_, std::min(stepLimit_, steps_ + steps));
  run();
  if (!limitReached()) return true;
  state_ = std::move(before);
  return false;
}

} // namespace cudalint
