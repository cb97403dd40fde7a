#include "analysis/facts/Slices.h"

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

constexpr size_t kLargestSlice = 96;
constexpr unsigned kDeepestComparison = 8;

bool isSameValue(const Value* first, const Value* second, unsigned depth) {
  first = withoutCasts(first);
  second = withoutCasts(second);
  if (first == second) return true;
  if (llvm::isa<llvm::ConstantInt>(first) && llvm::isa<llvm::ConstantInt>(second))
    return llvm::cast<llvm::ConstantInt>(first)->getLimitedValue() ==
           llvm::cast<llvm::ConstantInt>(second)->getLimitedValue();
  const auto* a = dyn_cast<Instruction>(first);
  const auto* b = dyn_cast<Instruction>(second);
  return a && b && depth < kDeepestComparison &&
         llvm::isa<llvm::LoadInst, llvm::BinaryOperator, llvm::GetElementPtrInst, llvm::CastInst>(a) &&
         a->isSameOperationAs(b) &&
         llvm::all_of(
             llvm::zip(a->operand_values(), b->operand_values()),
             [&](const auto& pair) { return isSameValue(std::get<0>(pair), std::get<1>(pair), depth + 1); });
}

bool isNegativeConstant(const Value* value) {
  const auto* constant = dyn_cast<llvm::ConstantInt>(value);
  return constant && constant->isNegative();
}

} // namespace

const Value* withoutCasts(const Value* value) {
  while (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(value))
    value = llvm::cast<Instruction>(value)->getOperand(0);
  return value;
}

bool isSameValue(const Value* first, const Value* second) { return isSameValue(first, second, 0); }

bool isLoopCarried(const Value& value, const Structure& structure) {
  const auto* phi = dyn_cast<llvm::PHINode>(&value);
  return phi && structure.loops().isLoopHeader(phi->getParent());
}

Slice operandSliceOf(const Value* value, const Structure& structure) {
  Slice slice;
  slice.insert(value);
  for (size_t next = 0; next < slice.size() && slice.size() < kLargestSlice; ++next) {
    const auto* instruction = dyn_cast<Instruction>(slice[next]);
    if (instruction && !addressOf(*instruction) && !isLoopCarried(*instruction, structure))
      slice.insert_range(instruction->operand_values());
  }
  return slice;
}

Slice indicesOf(const Value* address) {
  Slice slice;
  slice.insert(address);
  for (size_t next = 0; next < slice.size() && slice.size() < kLargestSlice; ++next) {
    const auto* instruction = dyn_cast<Instruction>(slice[next]);
    const bool grows =
        instruction && (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(instruction) ||
                        llvm::is_contained({Instruction::Add, Instruction::Mul, Instruction::Shl},
                                           instruction->getOpcode()));
    if (!grows || llvm::any_of(instruction->operand_values(), isNegativeConstant)) continue;
    for (const Value* operand : instruction->operand_values())
      slice.insert(withoutCasts(operand));
  }
  return slice;
}

llvm::SmallSetVector<const llvm::BranchInst*, 8> branchesBefore(const llvm::BasicBlock* block,
                                                                const Structure& structure) {
  llvm::SmallSetVector<const llvm::BranchInst*, 8> branches;
  for (size_t next = 0; block; block = next < branches.size() ? branches[next++]->getParent() : nullptr)
    for (const Structure::Control& control : structure.controlsOf(block))
      branches.insert(control.branch);
  return branches;
}

} // namespace cudalint
