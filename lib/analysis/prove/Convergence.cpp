#include "analysis/prove/Convergence.h"

#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

bool isPlainBarrier(const llvm::Instruction& barrier) {
  const auto is = [&](unsigned operand, uint64_t value) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(barrier.getOperand(operand));
    return constant && constant->getZExtValue() == value;
  };
  return is(0, 0) && is(1, 0) && is(2, 1) && is(4, 1);
}

/// By induction over the turns: if both threads get to a turn, both get to its barriers, and both go on.
bool meetAt(const llvm::Instruction& barrier, bool isOfWarp, ProofLaunch& launch) {
  Integers& integers = launch.integers;
  const AnyThread first(launch, 0, 0);
  const AnyThread second(launch, 1, 0);
  const Claim pair = integers.both(second.exists, isOfWarp ? shareWarp(first, second, launch) : Claim());
  const auto mayPart = [&](const llvm::Instruction& place, const llvm::Loop* loop) {
    const Turns turns = withAnyTurns({}, place.getParent(), kOfBoth, launch);
    Moment one(launch, first, turns);
    Moment other(launch, second, turns, /*knowsExits=*/false);
    const Claim goes = integers.both(one.executes(place), loop ? one.continues(*loop) : Claim());
    const Claim follows =
        integers.both(other.reaches(place.getParent()), loop ? other.continues(*loop) : Claim());
    return !launch.isImpossible(integers.both(pair, integers.both(goes, integers.negation(follows))));
  };
  for (const llvm::Loop* loop = launch.kernel.facts.structure.loops().getLoopFor(barrier.getParent()); loop;
       loop = loop->getParentLoop())
    if (mayPart(loop->getHeader()->front(), loop)) return false;
  return !mayPart(barrier, nullptr);
}

/// The wait within a matrix instruction has no mask, and promises no order of memory.
bool namesAllLanes(const llvm::Instruction& barrier, ProofLaunch& launch) {
  const llvm::Value* mask = barrier.getOperand(0);
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(mask))
    return constant->getZExtValue() == UINT32_MAX;
  Integers& integers = launch.integers;
  const AnyThread thread(launch, 0, 0);
  Moment moment(launch, thread, withAnyTurns({}, barrier.getParent(), 0, launch));
  const Number lanes =
      launch.words.resized(moment.valueOf(mask), mask->getType()->getIntegerBitWidth(), 64, false);
  return launch.isImpossible(integers.both(
      moment.executes(barrier), integers.negation(integers.equal(lanes, Integers::constant(UINT32_MAX)))));
}

} // namespace

Barriers barriersOf(Primitive kind, const KernelFacts& facts) {
  Barriers barriers;
  for (const llvm::Instruction& instruction : llvm::instructions(facts.structure.function()))
    if (primitiveOf(instruction) == kind) barriers.push_back(&instruction);
  return barriers;
}

std::optional<Failure> proveBlockConverges(ProofLaunch& launch, const Barriers& barriers) {
  for (const llvm::Instruction* barrier : barriers) {
    const SiteId site = SiteId::operation(launch.kernel.facts.ids.lookup(barrier));
    if (!isPlainBarrier(*barrier)) return Failure{"named barriers are not proved", {site}};
    if (!meetAt(*barrier, /*isOfWarp=*/false, launch))
      return launch.failure("some threads of a block may not get to this barrier", {site});
  }
  return std::nullopt;
}

Barriers convergentWarpBarriersOf(ProofLaunch& launch) {
  Barriers whole;
  for (const llvm::Instruction* barrier : barriersOf(Primitive::WarpBarrier, launch.kernel.facts)) {
    const bool isWhole = namesAllLanes(*barrier, launch);
    // One with another mask meets none of these.
    if (!isWhole && llvm::isa<llvm::ConstantInt>(barrier->getOperand(0))) continue;
    if (!isWhole || !meetAt(*barrier, /*isOfWarp=*/true, launch)) return {};
    whole.push_back(barrier);
  }
  return whole;
}

Claim shareWarp(const AnyThread& first, const AnyThread& second, ProofLaunch& launch) {
  const Number lanes = Integers::constant(kLanes);
  return launch.integers.equal(launch.integers.quotient(first.rank, lanes),
                               launch.integers.quotient(second.rank, lanes));
}

} // namespace cudalint
