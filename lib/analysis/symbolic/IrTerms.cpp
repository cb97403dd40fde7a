#include "analysis/symbolic/IrTerms.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned kDeepestTerm = 96;

Term compare(llvm::CmpInst::Predicate predicate, const Term& left, const Term& right) {
  if (predicate == llvm::CmpInst::ICMP_EQ) return Term::binary(TermOp::Equal, left, right);
  if (llvm::ICmpInst::isLT(predicate))
    return Term::binary(llvm::ICmpInst::isSigned(predicate) ? TermOp::SLess : TermOp::ULess, left, right);
  if (llvm::ICmpInst::isGT(predicate))
    return compare(llvm::CmpInst::getSwappedPredicate(predicate), right, left);
  return ~compare(llvm::CmpInst::getInversePredicate(predicate), left, right);
}

} // namespace

std::optional<TermOp> termOperationOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add: return TermOp::Add;
  case Instruction::Sub: return TermOp::Sub;
  case Instruction::Mul: return TermOp::Mul;
  case Instruction::SDiv: return TermOp::SDiv;
  case Instruction::UDiv: return TermOp::UDiv;
  case Instruction::SRem: return TermOp::SRem;
  case Instruction::URem: return TermOp::URem;
  case Instruction::Shl: return TermOp::Shl;
  case Instruction::LShr: return TermOp::LShr;
  case Instruction::AShr: return TermOp::AShr;
  case Instruction::And: return TermOp::And;
  case Instruction::Or: return TermOp::Or;
  case Instruction::Xor: return TermOp::Xor;
  default: return std::nullopt;
  }
}

std::optional<Shift> shiftOf(const llvm::PHINode& phi, const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  const llvm::Value* next = loop.getLoopLatch() ? phi.getIncomingValueForBlock(loop.getLoopLatch()) : nullptr;
  const llvm::APInt* amount = nullptr;
  if (!next) return std::nullopt;
  const auto by = [&](TermOp op) { return Shift{op, static_cast<unsigned>(amount->getLimitedValue(63))}; };
  if (match(next, m_Shl(m_Specific(&phi), m_APInt(amount)))) return by(TermOp::Shl);
  if (match(next, m_LShr(m_Specific(&phi), m_APInt(amount)))) return by(TermOp::LShr);
  if (match(next, m_AShr(m_Specific(&phi), m_APInt(amount)))) return by(TermOp::AShr);
  if (match(next, m_c_Mul(m_Specific(&phi), m_Power2(amount)))) return Shift{TermOp::Shl, amount->logBase2()};
  if (match(next, m_UDiv(m_Specific(&phi), m_Power2(amount)))) return Shift{TermOp::LShr, amount->logBase2()};
  if (match(next, m_SDiv(m_Specific(&phi), m_Power2(amount)))) return Shift{TermOp::SDiv, amount->logBase2()};
  return std::nullopt;
}

Term IrTerms::of(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  if (!type->isPointerTy() && (!type->isIntegerTy() || type->getIntegerBitWidth() > 64)) return {};
  if (const auto* constant = dyn_cast<llvm::ConstantInt>(value))
    return Term::constant(constant->getZExtValue(), constant->getBitWidth());
  if (const auto [entry, isNew] = known_.try_emplace(value); !isNew) return entry->second;
  const auto* instruction = dyn_cast<Instruction>(value);
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  Term term = instruction && depth_ <= kDeepestTerm ? translate(*instruction) : Term();
  if (!term) term = unknown(*value);
  return known_[value] = term;
}

Term IrTerms::translate(const Instruction& instruction) {
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    const Origins origins = facts_.dependences.of(phi).all;
    return origins.variesByThread() || origins.hasData() || isLoopCarried(*phi, facts_.structure)
               ? Term()
               : ofChoice(*phi);
  }
  if (primitiveOf(instruction) == Primitive::Parameter)
    return instruction.getType()->isPointerTy() ? Term() : slots_[selectorOf(instruction)];
  if (primitiveOf(instruction) == Primitive::Special) {
    const unsigned axis = selectorOf(instruction) % kAxes;
    const auto which = static_cast<SpecialRegister>(selectorOf(instruction) - axis);
    if (which == SpecialRegister::ClusterDim)
      return launch_.cluster[axis] ? launch_.cluster[axis] : Term::constant(1, 32);
    return which == SpecialRegister::BlockDim  ? launch_.block[axis]
           : which == SpecialRegister::GridDim ? launch_.grid[axis]
                                               : Term();
  }
  if (const auto* extreme = dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const Term left = of(extreme->getLHS());
    const Term right = of(extreme->getRHS());
    return left && right ? Term::select(compare(extreme->getPredicate(), left, right), left, right) : Term();
  }
  if (!llvm::isa<llvm::ICmpInst, llvm::SelectInst, llvm::CastInst, llvm::BinaryOperator, llvm::FreezeInst>(
          instruction))
    return {};
  llvm::SmallVector<Term, 3> operands;
  for (const llvm::Value* operand : instruction.operands())
    if (!operands.emplace_back(of(operand))) return {};
  if (const auto* comparison = dyn_cast<llvm::ICmpInst>(&instruction))
    return compare(comparison->getPredicate(), operands[0], operands[1]);
  if (llvm::isa<llvm::SelectInst>(instruction)) return Term::select(operands[0], operands[1], operands[2]);
  if (operands.size() == 1)
    return operands[0].resized(
        instruction.getType()->isPointerTy() ? 64 : instruction.getType()->getIntegerBitWidth(),
        llvm::isa<llvm::SExtInst>(instruction));
  const std::optional<TermOp> op = termOperationOf(instruction.getOpcode());
  return op ? Term::binary(*op, operands[0], operands[1]) : Term();
}

Term IrTerms::ofChoice(const llvm::PHINode& phi) {
  if (const llvm::Value* only = phi.hasConstantValue()) return of(only);
  Term result;
  for (const llvm::BasicBlock* source : phi.blocks()) {
    const Term value = of(phi.getIncomingValueForBlock(source));
    Term comes = conditionToReach(source);
    if (const llvm::BranchInst* branch = conditionalBranchOf(*source)) {
      const Term condition = of(branch->getCondition());
      if (!condition) return {};
      comes = comes & (branch->getSuccessor(0) == phi.getParent() ? condition : ~condition);
    }
    if (!value) return {};
    result = result ? Term::select(comes, value, result) : value;
  }
  return result;
}

Term IrTerms::conditionToReach(const llvm::BasicBlock* block) {
  if (const auto found = known_.find(block); found != known_.end()) return found->second;
  if (depth_ > kDeepestTerm) return Term::boolean(true);
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  Term any;
  for (const Structure::Control& control : facts_.structure.controlsOf(block)) {
    if (facts_.structure.rankOf(control.branch->getParent()) >= facts_.structure.rankOf(block)) continue;
    Term comes = conditionToReach(control.branch->getParent());
    if (const Term condition = of(control.branch->getCondition()))
      comes = comes & (control.successor == 0 ? condition : ~condition);
    any = any ? any | comes : comes;
  }
  return known_[block] = any ? any : Term::boolean(true);
}

std::vector<Term> IrTerms::assumptions() {
  std::vector<Term> found;
  for (const llvm::BasicBlock* block : facts_.structure.blocks())
    for (const Instruction& instruction : *block)
      if (primitiveOf(instruction) == Primitive::Assume)
        if (const Term condition = of(instruction.getOperand(0)))
          found.push_back((~conditionToReach(block)) | condition);
  return found;
}

} // namespace cudalint
