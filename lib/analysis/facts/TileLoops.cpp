#include "analysis/facts/KernelFacts.h"

#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using llvm::Value;

bool anyUser(const Value& value, llvm::function_ref<bool(const llvm::Instruction&)> predicate) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    const auto& instruction = llvm::cast<llvm::Instruction>(*user);
    return llvm::isa<llvm::CastInst>(instruction) ? anyUser(instruction, predicate) : predicate(instruction);
  });
}

std::optional<TileLoop> tileLoopOf(const llvm::Loop& loop, const KernelFacts& facts) {
  using namespace llvm::PatternMatch;
  const llvm::BranchInst* exit = conditionalBranchOf(*loop.getHeader());
  const auto* test = exit ? llvm::dyn_cast<llvm::ICmpInst>(exit->getCondition()) : nullptr;
  if (!test || !llvm::ICmpInst::isLT(test->getPredicate())) return std::nullopt;
  const Value* counter = withoutCasts(test->getOperand(0));
  const Value* quotient = withoutCasts(test->getOperand(1));
  TileLoop tile{.test = facts.ids.lookup(exit)};
  if (!match(quotient, m_IDiv(m_Value(tile.items), m_Value(tile.divisor))) ||
      !llvm::is_contained(facts.loops.lookup(&loop).counters, counter) ||
      facts.dependences.of(counter).all.variesByThread())
    return std::nullopt;
  tile.items = withoutCasts(tile.items);
  if (primitiveOf(*tile.items) != Primitive::Parameter) return std::nullopt;

  const auto scalesByDivisor = [&](const llvm::Instruction& user) {
    return user.getOpcode() == llvm::Instruction::Mul &&
           (isSameValue(user.getOperand(0), tile.divisor) || isSameValue(user.getOperand(1), tile.divisor));
  };
  const auto takesRest = [](const llvm::Instruction& user) {
    return llvm::is_contained({llvm::Instruction::SRem, llvm::Instruction::URem, llvm::Instruction::And},
                              user.getOpcode());
  };
  // A later loop up to `items` may go on from where this one stops.
  const auto boundsAnotherLoop = [&](const llvm::Instruction& user) {
    return llvm::any_of(facts.loops, [&](const auto& other) {
      return !loop.contains(other.first) && llvm::is_contained(other.second.tests, &user);
    });
  };
  if (!anyUser(*counter, scalesByDivisor) || anyUser(*quotient, scalesByDivisor) ||
      anyUser(*tile.items, takesRest) || anyUser(*tile.items, boundsAnotherLoop))
    return std::nullopt;
  tile.guardsElsewhere = anyUser(*tile.items, llvm::IsaPred<llvm::ICmpInst>);
  return tile;
}

} // namespace

std::vector<TileLoop> findTileLoops(const KernelFacts& facts) {
  std::vector<TileLoop> found;
  for (const auto& [loop, known] : facts.loops)
    if (const std::optional<TileLoop> tile = tileLoopOf(*loop, facts)) found.push_back(*tile);
  return found;
}

} // namespace cudalint
