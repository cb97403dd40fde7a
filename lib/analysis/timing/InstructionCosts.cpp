#include "analysis/timing/InstructionCosts.h"

#include "model/device/Primitive.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using llvm::Instruction;

constexpr double kCyclesPerStep = 4;
constexpr double kCyclesPerDouble = 8;
constexpr double kCyclesPerSpecial = 18;
constexpr double kCyclesPerShuffle = 24;
constexpr double kCyclesPerBarrier = 30;
constexpr double kLongestStraightSequence = 24;

/// A sequence in which about two instructions at a time are independent.
InstructionMix sequence(double singles, double doubles, double integers, double specials) {
  const double all = singles + doubles + integers + specials;
  const double chain = kCyclesPerStep * (singles + integers) + kCyclesPerDouble * doubles;
  return {all,
          singles,
          doubles,
          integers,
          specials,
          0,
          (all > 2 ? chain / 2 : chain) + kCyclesPerSpecial * specials};
}

/// Newton's steps, each of which needs the last.
InstructionMix refinement(double singles, double doubles, double integers) {
  InstructionMix mix = sequence(singles, doubles, integers, 1);
  mix.serialCycles = kCyclesPerStep * (singles + integers) + kCyclesPerDouble * doubles + kCyclesPerSpecial;
  return mix;
}

InstructionMix integers(double count) { return sequence(0, 0, count, 0); }
/// Integer products run on the pipe of the singles.
InstructionMix singles(double count) { return sequence(count, 0, 0, 0); }

bool isDouble(const llvm::Value& value) { return value.getType()->getScalarType()->isDoubleTy(); }
bool isWide(const llvm::Value& value) { return value.getType()->getScalarSizeInBits() == 64; }

/// The library's functions, by the key that normalisation gives them.
const llvm::DenseMap<uint64_t, InstructionMix>& libraryCosts() {
  static const auto kCosts = [] {
    llvm::DenseMap<uint64_t, InstructionMix> costs;
    const auto add = [&](std::initializer_list<std::string> names, double length, double specials) {
      for (const std::string& name : names) {
        costs[llvm::xxh3_64bits(name + "f")] = sequence(0.7 * length, 0, 0.3 * length, specials);
        costs[llvm::xxh3_64bits(name)] = sequence(0, 1.2 * length + 6, length + 4, 1);
        costs[llvm::xxh3_64bits("fast_" + name + "f")] = sequence(1, 0, 0, 1);
      }
    };
    add({"rsqrt", "exp2"}, 3, 1);
    add({"exp", "exp10"}, 8, 1);
    add({"tanh", "expm1", "cbrt", "hypot", "sinh", "cosh"}, 16, 2);
    add({"log", "log10", "log1p", "sin", "cos", "sinpi", "cospi", "erf", "atan", "asin", "acos"}, 24, 1);
    add({"tan", "sincos", "sincospi", "atan2", "fmod", "erfc", "erfinv", "normcdf", "asinh", "acosh",
         "atanh"},
        40, 2);
    add({"pow", "lgamma", "tgamma", "normcdfinv"}, 60, 2);
    return costs;
  }();
  return kCosts;
}

InstructionMix costOfPrimitive(Primitive primitive, const Instruction& call) {
  switch (primitive) {
  case Primitive::Parameter:
  case Primitive::Keep:
  case Primitive::Assume:
  case Primitive::Span: return {};
  case Primitive::Approximate: {
    const auto* key = llvm::cast<llvm::ConstantInt>(call.getOperand(0));
    const auto known = libraryCosts().find(key->getZExtValue());
    return known != libraryCosts().end() ? known->second : isDouble(call) ? sequence(0, 1, 0, 0) : singles(1);
  }
  case Primitive::Shuffle:
  case Primitive::Match:
  case Primitive::Reduce: {
    const double words = isWide(call) ? 2 : 1;
    return {.all = words, .shuffles = words, .serialCycles = kCyclesPerShuffle};
  }
  case Primitive::Barrier: return {.all = 1, .serialCycles = kCyclesPerBarrier};
  default: return {.all = 1, .serialCycles = kCyclesPerStep};
  }
}

InstructionMix costOfIntrinsic(const llvm::IntrinsicInst& call) {
  const auto library = [&](const std::string& name) {
    return libraryCosts().lookup(llvm::xxh3_64bits(isDouble(call) ? name : name + "f"));
  };
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::fabs:
  case llvm::Intrinsic::assume: return {};
  case llvm::Intrinsic::fma:
  case llvm::Intrinsic::fmuladd: return isDouble(call) ? sequence(0, 1, 0, 0) : singles(1);
  case llvm::Intrinsic::sqrt: return isDouble(call) ? refinement(0, 9, 6) : refinement(4, 0, 3);
  case llvm::Intrinsic::log2: return library("log");
  case llvm::Intrinsic::pow:
    return llvm::isa<llvm::ConstantFP>(call.getOperand(1)) &&
                   llvm::cast<llvm::ConstantFP>(call.getOperand(1))->isExactlyValue(2)
               ? library("log")
               : library("pow");
  case llvm::Intrinsic::floor:
  case llvm::Intrinsic::ceil:
  case llvm::Intrinsic::trunc:
  case llvm::Intrinsic::round:
  case llvm::Intrinsic::rint:
  case llvm::Intrinsic::ctpop:
  case llvm::Intrinsic::ctlz:
  case llvm::Intrinsic::cttz:
  case llvm::Intrinsic::bitreverse: return sequence(0, 0, 0, 1);
  default: return integers(isWide(call) ? 2 : 1);
  }
}

bool isOnlyUsedBy(const Instruction& instruction, std::initializer_list<unsigned> opcodes) {
  return instruction.hasOneUser() && llvm::is_contained(opcodes, instruction.user_back()->getOpcode());
}

/// An addition takes in one product, even if both its operands are.
bool isFused(const Instruction& product) {
  const auto canBeFused = [](const llvm::Value* value) {
    const auto* each = llvm::dyn_cast<Instruction>(value);
    return each && each->getOpcode() == Instruction::FMul &&
           isOnlyUsedBy(*each, {Instruction::FAdd, Instruction::FSub});
  };
  return canBeFused(&product) &&
         *llvm::find_if(product.user_back()->operand_values(), canBeFused) == &product;
}

InstructionMix costOfDivision(const Instruction& division) {
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
  if (divisor && divisor->getValue().isPowerOf2())
    return integers(
        division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem ? 2 : 1);
  if (divisor) return isWide(division) ? sequence(5, 0, 4, 0) : sequence(2, 0, 1, 0);
  return sequence(7, 0, isWide(division) ? 14 : 9, 3);
}

InstructionMix costOfScalar(const Instruction& instruction) {
  const double words = isWide(instruction) ? 2 : 1;
  const InstructionMix real = isDouble(instruction) ? sequence(0, 1, 0, 0) : singles(1);
  switch (instruction.getOpcode()) {
  case Instruction::FMul: return isFused(instruction) ? InstructionMix() : real;
  case Instruction::FAdd:
  case Instruction::FSub: return real;
  case Instruction::FDiv:
  case Instruction::FRem: return isDouble(instruction) ? refinement(0, 8, 7) : refinement(5, 0, 3);
  case Instruction::FCmp: return isDouble(*instruction.getOperand(0)) ? sequence(0, 1, 0, 0) : integers(1);
  case Instruction::Mul:
  case Instruction::Shl:
    return isOnlyUsedBy(instruction, {Instruction::Add, Instruction::GetElementPtr}) ? singles(words - 1)
                                                                                     : singles(words);
  case Instruction::Add:
  case Instruction::Sub: {
    // A constant goes into the address of the load or store itself.
    const bool isOffset = llvm::isa<llvm::Constant>(instruction.getOperand(1)) &&
                          isOnlyUsedBy(instruction, {Instruction::SExt, Instruction::GetElementPtr});
    return isOffset ? InstructionMix() : sequence(words / 2, 0, words / 2, 0);
  }
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    // One instruction takes three operands.
    return integers(
        isOnlyUsedBy(instruction, {Instruction::And, Instruction::Or, Instruction::Xor}) ? words / 2 : words);
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::Select: return integers(words);
  case Instruction::ICmp: return integers(isWide(*instruction.getOperand(0)) ? 2 : 1);
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem: return costOfDivision(instruction);
  case Instruction::SIToFP:
  case Instruction::UIToFP: return isDouble(instruction) ? sequence(0, 0, 0, 1) : integers(1);
  case Instruction::FPToSI:
  case Instruction::FPToUI: return sequence(0, 0, 0, 1);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return isDouble(instruction) || isDouble(*instruction.getOperand(0)) ? sequence(0, 0, 0, 1) : singles(1);
  case Instruction::GetElementPtr:
    return singles(llvm::cast<llvm::GEPOperator>(instruction).hasAllConstantIndices() ? 0 : 1);
  case Instruction::Br:
    return instruction.getNumOperands() == 1 ? InstructionMix()
                                             : InstructionMix{.all = 1, .serialCycles = 2 * kCyclesPerStep};
  default: return {};
  }
}

} // namespace

bool hasSlowPath(const Instruction& instruction) {
  const InstructionMix cost = costOf(instruction);
  const bool isDivision =
      instruction.getOpcode() == Instruction::FDiv || instruction.getOpcode() == Instruction::FRem;
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return isDivision || (intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::sqrt) ||
         cost.all >= kLongestStraightSequence;
}

InstructionMix costOf(const Instruction& instruction) {
  if (const std::optional<Primitive> primitive = primitiveOf(instruction))
    return costOfPrimitive(*primitive, instruction);
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return costOfIntrinsic(*intrinsic);
  return costOfScalar(instruction);
}

} // namespace cudalint
