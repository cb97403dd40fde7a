#include "analysis/prove/TurnLimits.h"

#include "analysis/prove/Moment.h"

#include <llvm/ADT/StableHashing.h>

#include <numeric>

namespace cudalint {
namespace {

/// Loops are tried for an end within these numbers of turns.
constexpr std::array<int64_t, 2> kHorizons{40, 1 << 16};

} // namespace

TurnLimits::Limit TurnLimits::limitBy(const llvm::BasicBlock* exiting, const llvm::Loop& loop) {
  const AnyThread thread(launch_, 0, 0);
  const llvm::BasicBlock* inside = *llvm::find_if(
      llvm::successors(exiting), [&](const llvm::BasicBlock* next) { return loop.contains(next); });
  const auto staysIn = [&](const Number& turn) {
    return Moment(launch_, thread, withAnyTurns({{&loop, turn}}, loop.getHeader(), 0, launch_))
        .takesEdge(exiting, inside);
  };
  const auto mayStay = [&](int64_t turn) { return !staysIn(Integers::constant(turn)).isFalse(); };
  const auto* horizon = llvm::find_if_not(kHorizons, mayStay);
  if (horizon == kHorizons.end()) return {};
  // Any turn that no thread gets through is a limit, whatever the turns after it would do.
  int64_t last = *horizon;
  for (int64_t first = 0; first < last;)
    if (const int64_t middle = std::midpoint(first, last); mayStay(middle))
      first = middle + 1;
    else
      last = middle;
  const auto turn = static_cast<double>(last);
  const uint64_t key = llvm::stable_hash_combine(launch_.idOf(exiting), last);
  return {turn, exiting,
          loop.getExitingBlock() == exiting &&
              (last == 0 || staysIn(launch_.integers.unknown(key, {}, {0, turn - 1})).isTrue())};
}

TurnLimits::Limit TurnLimits::limitOf(const llvm::Loop& loop) {
  // While a loop's limit is sought, it has none.
  if (const auto [known, isNew] = limits_.try_emplace(&loop); !isNew) return known->second;
  const Structure& structure = launch_.kernel.facts.structure;
  Limit best;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    const bool testsEachTurn = loop.getLoopLatch() && loop.isLoopExiting(block) &&
                               structure.loops().getLoopFor(block) == &loop &&
                               structure.dominators().dominates(block, loop.getLoopLatch());
    if (const Limit limit = testsEachTurn ? limitBy(block, loop) : Limit(); limit.turn < best.turn)
      best = limit;
  }
  return limits_[&loop] = best;
}

Bounds TurnLimits::at(const llvm::BasicBlock* block, const llvm::Loop& loop) {
  const Limit limit = limitOf(loop);
  const bool isPastTest =
      limit.exiting && launch_.kernel.facts.structure.dominators().properlyDominates(limit.exiting, block);
  return {0, std::max(0.0, limit.turn - (isPastTest ? 1 : 0))};
}

Bounds TurnLimits::ofLast(const llvm::Loop& loop) {
  const Limit limit = limitOf(loop);
  return {limit.isExact ? limit.turn : 0, limit.turn};
}

} // namespace cudalint
