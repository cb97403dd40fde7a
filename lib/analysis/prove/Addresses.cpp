#include "analysis/prove/Addresses.h"

#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

constexpr unsigned kDeepestSum = 8;

/// Also if it is too deep to tell.
bool mayHoldAddress(const llvm::Value* value, unsigned depth) {
  if (llvm::isa<llvm::PtrToIntOperator>(value)) return true;
  const auto* operation = llvm::dyn_cast<llvm::Operator>(value);
  const unsigned opcode = operation ? operation->getOpcode() : 0;
  if (!llvm::Instruction::isCast(opcode) && opcode != llvm::Instruction::Add &&
      opcode != llvm::Instruction::Sub)
    return false;
  return depth == 0 || llvm::any_of(operation->operand_values(), [&](const llvm::Value* operand) {
           return mayHoldAddress(operand, depth - 1);
         });
}

} // namespace

std::optional<RebuiltPointer> rebuiltPointerOf(const llvm::Value& pointer) {
  if (llvm::Operator::getOpcode(&pointer) != llvm::Instruction::IntToPtr) return std::nullopt;
  RebuiltPointer rebuilt;
  const llvm::Value* at = llvm::cast<llvm::Operator>(pointer).getOperand(0);
  for (unsigned depth = 0; depth < kDeepestSum && at->getType()->getScalarSizeInBits() >= 32; ++depth) {
    const auto* step = llvm::dyn_cast<llvm::Operator>(at);
    if (!step) break;
    if (step->getOpcode() == llvm::Instruction::PtrToInt) {
      rebuilt.base = step->getOperand(0);
      return rebuilt;
    }
    if (step->getOpcode() == llvm::Instruction::Add) {
      const bool isLeft = mayHoldAddress(step->getOperand(0), kDeepestSum);
      if (isLeft == mayHoldAddress(step->getOperand(1), kDeepestSum)) break;
      rebuilt.offsets.push_back(step->getOperand(isLeft ? 1 : 0));
      at = step->getOperand(isLeft ? 0 : 1);
    } else if (step->getOpcode() == llvm::Instruction::ZExt ||
               step->getOpcode() == llvm::Instruction::Trunc) {
      at = step->getOperand(0);
    } else {
      break;
    }
  }
  return std::nullopt;
}

} // namespace cudalint
