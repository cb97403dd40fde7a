#pragma once

#include "frontend/host/eval/Store.h"

namespace cudalint {

/// The path that is being followed: where it forks and joins, and how much longer it may go on.
class HostPath {
public:
  HostPath(Store& store, HostCoverage& coverage, uint64_t steps);

  State& state() { return state_; }
  bool isRunning() const { return state_.isLive && !limitReached(); }
  bool isExhausted() const { return limitReached().has_value(); }
  void end() { state_.isLive = false; }
  /// Ends the path, though the program goes on.
  void abandon(HostObstacle obstacle);
  /// Ends every path.
  void stop(HostObstacle obstacle) { stoppedFor_ = obstacle; }

  /// Takes a step into the statement, or else passes over it.
  bool enter(const clang::Stmt& statement);
  void enter(const clang::FunctionDecl& function) { coverage_.functions.insert(&function); }
  /// Notes code that is left out, unless the path has come to its true end.
  void passOver(const clang::Stmt& statement);
  void skip(const clang::Stmt& statement, HostObstacle obstacle);
  void hide(const clang::Stmt& code) { coverage_.hidden.insert(&code); }
  void hideIndirectCall() { coverage_.hidesIndirectCall = true; }
  /// Leaves out the later turns of a loop.
  void cutShort(const clang::Stmt& loop);

  /// Runs both arms, and merges their states and their results.
  Value branch(const Term& condition, llvm::function_ref<Value()> ifTrue,
               llvm::function_ref<Value()> ifFalse);
  void join(std::vector<State> others);
  /// Undoes it all, and returns false, if it takes more than those steps.
  bool attempt(uint64_t steps, llvm::function_ref<void()> run);

  /// Some code on the way was not understood, so a condition may be missing.
  bool isUncertain() const { return isUncertain_ || limitReached(); }
  void markUncertain() { isUncertain_ = true; }
  uint64_t stepsSpent() const;

private:
  std::optional<HostObstacle> limitReached() const;

  Store& store_;
  HostCoverage& coverage_;
  State state_;
  uint64_t allowance_;
  /// Lower than the allowance during an attempt.
  uint64_t stepLimit_;
  uint64_t steps_ = 0;
  uint64_t factsCopied_ = 0;
  std::optional<HostObstacle> stoppedFor_;
  bool isUncertain_ = false;
};

} // namespace cudalint
