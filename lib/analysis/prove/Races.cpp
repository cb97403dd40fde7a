#include "analysis/prove/Convergence.h"
#include "analysis/prove/Obligations.h"
#include "analysis/prove/Phases.h"

namespace cudalint {
namespace {

/// An access, as one thread makes it.
struct Touch {
  AccessId access = 0;
  Claim happens;
  Number offset;
};

class RaceProver {
public:
  explicit RaceProver(ProofLaunch& launch)
      : launch_(launch), integers_(launch.integers), facts_(launch.kernel.facts), first_(launch, 0, 0),
        neighbour_(launch, 1, 0), stranger_(launch, 1, 1) {}

  std::optional<Failure> run() {
    const Barriers barriers = barriersOf(Primitive::Barrier, facts_);
    if (std::optional<Failure> failure = proveBlockConverges(launch_, barriers)) return failure;
    if (std::optional<Failure> failure = checkBlock(barriers)) return failure;
    return checkGrid();
  }

private:
  Claim differ(llvm::ArrayRef<Number> left, llvm::ArrayRef<Number> right) {
    Claim any{Claim::kFalse};
    for (const auto [a, b] : llvm::zip(left, right))
      any = integers_.either(any, integers_.negation(integers_.equal(a, b)));
    return any;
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

  Touch touchOf(AccessId id, const AnyThread& thread, const TurnShifts& shifts, const Turns& ofBarrier,
                Moments& moments) {
    const llvm::Instruction& access = *facts_.accesses[id].instruction;
    Turns turns = turnsOf(shifts, ofBarrier);
    // A loop that was left after any number of turns may lie around one that was left in a known turn.
    for (const auto& [rank, shift] : shifts)
      turns = withAnyTurns(std::move(turns), facts_.structure.blocks()[rank], thread.number, launch_);
    Moment& moment = moments.at(access.getParent(), std::move(turns));
    return {id, moment.executes(access), moment.valueOf(addressOf(access))};
  }

  bool mayConflict(AccessId first, AccessId second, bool isOneBlock) {
    const Access& a = launch_.kernel.described.accesses[first];
    const Access& b = launch_.kernel.described.accesses[second];
    if ((a.op == AccessOp::Load && b.op == AccessOp::Load) || !targetOf(first).mayOverlap(targetOf(second)))
      return false;
    const auto isAtomic = [&](AccessId id, const Access& access) {
      return facts_.accesses[id].strength == Strength::Atomic &&
             access.scope >= (isOneBlock ? MemoryScope::Block : MemoryScope::Device);
    };
    return !isAtomic(first, a) || !isAtomic(second, b);
  }

  Claim overlap(const Touch& a, const Touch& b) {
    const auto bytesOf = [&](const Touch& touch) {
      return Integers::constant(launch_.kernel.described.accesses[touch.access].bytes);
    };
    // An equation is much the easier question.
    if (bytesOf(a).constant() == bytesOf(b).constant() &&
        integers_.remainder(integers_.subtract(a.offset, b.offset), bytesOf(a)).constant() == 0)
      return integers_.equal(a.offset, b.offset);
    return integers_.both(integers_.less(a.offset, integers_.add(b.offset, bytesOf(b))),
                          integers_.less(b.offset, integers_.add(a.offset, bytesOf(a))));
  }

  std::optional<Failure> checkPairs(llvm::ArrayRef<Touch> ofFirst, llvm::ArrayRef<Touch> ofSecond,
                                    Claim premise, bool isOneBlock) {
    for (const auto [index, a] : llvm::enumerate(ofFirst)) {
      for (const Touch& b : ofSecond.drop_front(index)) {
        if (!mayConflict(a.access, b.access, isOneBlock)) continue;
        const bool isPlaced = !targetOf(a.access).objects.empty() && !targetOf(b.access).objects.empty();
        const Claim meet = isPlaced ? overlap(a, b) : Claim();
        if (launch_.isImpossible(
                integers_.both(integers_.both(premise, meet), integers_.both(a.happens, b.happens))))
          continue;
        const std::string what = isPlaced ? "one place of '" + targetOf(a.access).name + "'"
                                          : "one place through a loaded pointer";
        return launch_.failure((isOneBlock ? "two threads may touch " : "two blocks may touch ") + what,
                               {SiteId::access(a.access), SiteId::access(b.access)});
      }
    }
    return std::nullopt;
  }

  /// For the pairs of threads of a block that `pair` holds for, and that meet at all those barriers.
  std::optional<Failure> checkPhases(const Barriers& barriers, Claim pair) {
    const std::optional<std::vector<Phase>> phases = phasesOf(launch_, barriers);
    if (!phases) return launch_.failure("its loops and barriers combine in too many ways", {});
    for (const Phase& phase : *phases) {
      Claim premise = integers_.both(pair, differ(first_.thread, neighbour_.thread));
      Turns ofBarrier;
      if (phase.barrier) {
        ofBarrier = withAnyTurns({}, phase.barrier->getParent(), kOfBoth, launch_);
        premise = integers_.both(premise, Moment(launch_, first_, ofBarrier).executes(*phase.barrier));
      }
      std::array<std::vector<Touch>, 2> touches;
      for (const AnyThread* thread : {&first_, &neighbour_}) {
        Moments moments(launch_, *thread);
        for (const auto& [id, shifts] : phase.accesses)
          if (isWorthAsking(id))
            touches[thread->number].push_back(touchOf(id, *thread, shifts, ofBarrier, moments));
      }
      if (std::optional<Failure> failure = checkPairs(touches[0], touches[1], premise, true)) return failure;
    }
    return std::nullopt;
  }

  std::optional<Failure> checkBlock(const Barriers& ofBlock) {
    std::optional<Failure> failure = checkPhases(ofBlock, {});
    Barriers ofWarp = failure ? convergentWarpBarriersOf(launch_) : Barriers();
    if (ofWarp.empty()) return failure;
    const Claim isOneWarp = shareWarp(first_, neighbour_, launch_);
    failure = checkPhases(ofBlock, integers_.negation(isOneWarp));
    llvm::append_range(ofWarp, ofBlock);
    return failure ? failure : checkPhases(ofWarp, isOneWarp);
  }

  std::optional<Failure> checkGrid() {
    std::array<std::vector<Touch>, 2> touches;
    for (const AnyThread* thread : {&first_, &stranger_}) {
      Moments moments(launch_, *thread);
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
};

} // namespace

std::optional<Failure> proveRaceFree(ProofLaunch& launch) { return RaceProver(launch).run(); }

} // namespace cudalint
