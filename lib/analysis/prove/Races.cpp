#include "analysis/prove/Obligations.h"
#include "analysis/prove/Phases.h"

#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

/// Owners of turns: the two threads, and the barrier that opens their phase.
constexpr unsigned kOfPhase = 2;

/// An access, as one thread makes it.
struct Touch {
  AccessId access = 0;
  Claim happens;
  Number offset;
};

bool isPlainBarrier(const llvm::Instruction& barrier) {
  const auto is = [&](unsigned operand, uint64_t value) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(barrier.getOperand(operand));
    return constant && constant->getZExtValue() == value;
  };
  return is(0, 0) && is(1, 0) && is(2, 1) && is(4, 1);
}

class RaceProver {
public:
  explicit RaceProver(ProofLaunch& launch)
      : launch_(launch), integers_(launch.integers), facts_(launch.kernel.facts), first_(launch, 0, 0),
        neighbour_(launch, 1, 0), stranger_(launch, 1, 1) {}

  Attempt run() {
    if (checkBarriers() && checkBlock()) checkGrid();
    return std::move(attempt_);
  }

private:
  bool fail(std::string reason, std::vector<Position> places) {
    attempt_.proof = {ProofStatus::Unknown,
                      launch_.isExhausted() ? "the solver's budget ran out" : std::move(reason),
                      std::move(places)};
    return false;
  }

  Claim differ(llvm::ArrayRef<Number> left, llvm::ArrayRef<Number> right) {
    Claim any{Claim::kFalse};
    for (const auto [a, b] : llvm::zip(left, right))
      any = integers_.either(any, integers_.negation(integers_.equal(a, b)));
    return any;
  }

  /// By induction over the turns: if both threads get to a turn, both get to its barriers, and both go on.
  bool checkBarriers() {
    for (const llvm::Instruction* barrier : barriersOf(facts_)) {
      if (!isPlainBarrier(*barrier))
        return fail("named barriers are not proved", {siteOf(*barrier).position});
      const Turns turns = withAnyTurns({}, barrier->getParent(), kOfPhase, launch_);
      Moment one(launch_, first_, turns);
      Moment other(launch_, neighbour_, turns, /*knowsExits=*/false);
      Claim parts =
          integers_.both(one.executes(*barrier), integers_.negation(other.reaches(barrier->getParent())));
      for (const llvm::Loop* loop = facts_.structure.loops().getLoopFor(barrier->getParent()); loop;
           loop = loop->getParentLoop()) {
        const Turns outer = withAnyTurns({}, loop->getHeader(), kOfPhase, launch_);
        Moment staying(launch_, first_, outer);
        Moment leaving(launch_, neighbour_, outer, /*knowsExits=*/false);
        const Claim stays =
            integers_.both(staying.executes(loop->getHeader()->front()), staying.continues(*loop));
        parts = integers_.either(
            parts, integers_.both(stays, integers_.negation(integers_.both(leaving.reaches(loop->getHeader()),
                                                                           leaving.continues(*loop)))));
      }
      if (!launch_.isImpossible(integers_.both(neighbour_.exists, parts)))
        return fail("some threads of a block may not get to this barrier", {siteOf(*barrier).position});
    }
    return true;
  }

  const Target& targetOf(AccessId id) {
    return launch_.targetOf(addressOf(*facts_.accesses[id].instruction));
  }

  bool isWorthAsking(AccessId id) {
    return targetOf(id).space != MemorySpace::Local && launch_.isWritten(targetOf(id));
  }

  Turns turnsOf(const TurnShifts& shifts, const Turns& ofBarrier) {
    Turns turns;
    for (const auto& [rank, shift] : shifts) {
      const llvm::Loop* loop = facts_.structure.loops().getLoopFor(facts_.structure.blocks()[rank]);
      if (shift.from == TurnShift::From::Zero) turns[loop] = Integers::constant(0);
      if (shift.from == TurnShift::From::Barrier)
        turns[loop] = integers_.add(ofBarrier.at(loop), Integers::constant(shift.turns));
    }
    return turns;
  }

  /// Accesses of one block in the same turns share their values.
  using Moments = std::map<std::pair<const llvm::Loop*, TurnShifts>, Moment>;

  Touch touchOf(AccessId id, const AnyThread& thread, const TurnShifts& shifts, const Turns& ofBarrier,
                Moments& moments) {
    const llvm::Instruction& access = *facts_.accesses[id].instruction;
    Turns turns = turnsOf(shifts, ofBarrier);
    // A loop that was left after any number of turns may lie around one that was left in a known turn.
    for (const auto& [rank, shift] : shifts)
      turns = withAnyTurns(std::move(turns), facts_.structure.blocks()[rank], thread.number, launch_);
    Moment& moment =
        moments
            .try_emplace({facts_.structure.loops().getLoopFor(access.getParent()), shifts}, launch_, thread,
                         withAnyTurns(std::move(turns), access.getParent(), thread.number, launch_))
            .first->second;
    return {id, moment.executes(access), moment.valueOf(addressOf(access))};
  }

  bool mayConflict(AccessId first, AccessId second, bool isOneBlock) {
    const Access& a = launch_.kernel.described.accesses[first];
    const Access& b = launch_.kernel.described.accesses[second];
    if ((a.op == AccessOp::Load && b.op == AccessOp::Load) || !targetOf(first).mayOverlap(targetOf(second)))
      return false;
    const auto isAtomic = [&](AccessId id, const Access& access) {
      return facts_.accesses[id].strength == Strength::Atomic &&
             (isOneBlock || access.scope >= MemoryScope::Device);
    };
    return !isAtomic(first, a) || !isAtomic(second, b);
  }

  bool checkPairs(llvm::ArrayRef<Touch> ofFirst, llvm::ArrayRef<Touch> ofSecond, Claim premise,
                  bool isOneBlock) {
    const auto endOf = [&](const Touch& touch) {
      return integers_.add(touch.offset,
                           Integers::constant(launch_.kernel.described.accesses[touch.access].bytes));
    };
    for (const auto [index, a] : llvm::enumerate(ofFirst)) {
      for (const Touch& b : ofSecond.drop_front(index)) {
        if (!mayConflict(a.access, b.access, isOneBlock)) continue;
        const bool isPlaced = !targetOf(a.access).objects.empty() && !targetOf(b.access).objects.empty();
        const Claim meet =
            isPlaced ? integers_.both(integers_.less(a.offset, endOf(b)), integers_.less(b.offset, endOf(a)))
                     : Claim();
        if (launch_.isImpossible(
                integers_.both(integers_.both(premise, meet), integers_.both(a.happens, b.happens))))
          continue;
        attempt_.accesses = {a.access, b.access};
        const std::string what = isPlaced ? "one place of '" + targetOf(a.access).name + "'"
                                          : "one place through a loaded pointer";
        const std::vector<Access>& accesses = launch_.kernel.described.accesses;
        return fail((isOneBlock ? "two threads may touch " : "two blocks may touch ") + what,
                    {accesses[a.access].site.position, accesses[b.access].site.position});
      }
    }
    return true;
  }

  bool checkBlock() {
    const std::optional<std::vector<Phase>> phases = phasesOf(launch_);
    if (!phases) return fail("its loops and barriers combine in too many ways", {});
    for (const Phase& phase : *phases) {
      Claim premise = differ(first_.thread, neighbour_.thread);
      Turns ofBarrier;
      if (phase.barrier) {
        ofBarrier = withAnyTurns({}, phase.barrier->getParent(), kOfPhase, launch_);
        premise = integers_.both(premise, Moment(launch_, first_, ofBarrier).executes(*phase.barrier));
      }
      std::array<std::vector<Touch>, 2> touches;
      for (const AnyThread* thread : {&first_, &neighbour_}) {
        Moments moments;
        for (const auto& [id, shifts] : phase.accesses)
          if (isWorthAsking(id))
            touches[thread->number].push_back(touchOf(id, *thread, shifts, ofBarrier, moments));
      }
      if (!checkPairs(touches[0], touches[1], premise, true)) return false;
    }
    return true;
  }

  bool checkGrid() {
    std::array<std::vector<Touch>, 2> touches;
    for (const AnyThread* thread : {&first_, &stranger_}) {
      Moments moments;
      for (AccessId id = 0; id < facts_.accesses.size(); ++id)
        if (isWorthAsking(id) && targetOf(id).space != MemorySpace::Shared)
          touches[thread->number].push_back(touchOf(id, *thread, {}, {}, moments));
    }
    return checkPairs(touches[0], touches[1], differ(first_.block, stranger_.block), false);
  }

  ProofLaunch& launch_;
  Integers& integers_;
  const KernelFacts& facts_;
  const AnyThread first_;
  /// Another thread of the same block, and any thread of another.
  const AnyThread neighbour_;
  const AnyThread stranger_;
  Attempt attempt_;
};

} // namespace

Attempt proveRaceFree(ProofLaunch& launch) { return RaceProver(launch).run(); }

} // namespace cudalint
