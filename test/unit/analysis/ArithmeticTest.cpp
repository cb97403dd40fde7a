// The lanes' arithmetic against LLVM's constant folder. Where that gives poison, any result will do.
#include "analysis/execute/Arithmetic.h"

#include <gtest/gtest.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <random>

namespace cudalint {
namespace {

using llvm::CmpInst;
using llvm::Constant;
using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

using Operands = std::array<Constant*, 3>;
using Folder = llvm::function_ref<Constant*(const Operands&)>;

constexpr std::array<uint8_t, 6> kIntegerWidths{1, 8, 16, 24, 32, 64};
constexpr std::array<uint8_t, 2> kRealWidths{32, 64};

uint64_t bitsOf(const Constant* constant) {
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant))
    return real->getValue().bitcastToAPInt().getZExtValue();
  return llvm::cast<llvm::ConstantInt>(constant)->getZExtValue();
}

class ArithmeticTest : public testing::Test {
protected:
  llvm::Type* integer(unsigned bits) { return llvm::Type::getIntNTy(context_, bits); }
  llvm::Type* real(unsigned bits) {
    return bits == 32 ? llvm::Type::getFloatTy(context_) : llvm::Type::getDoubleTy(context_);
  }

  /// Runs the step on every pair of samples, a warp at a time.
  void expectAgreement(const Step& step, llvm::Type* type, Folder fold) {
    const std::vector<Constant*> samples = type->isIntegerTy() ? integersOf(type) : realsOf(type);
    unsigned compared = 0;
    for (Constant* first : samples) {
      std::array<Operands, kLanes> operands{};
      std::array<Register, 3> in;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        operands[lane] = {first, samples[lane], samples[random_() % kLanes]};
        for (unsigned i = 0; i < in.size(); ++i)
          in[i].values[lane] = bitsOf(operands[lane][i]);
      }
      Register out;
      compute(step, in[0], in[1], in[2], kAllLanes, out);
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Constant* folded = fold(operands[lane]);
        if (!folded || llvm::isa<llvm::UndefValue>(folded) || folded->isNaN()) continue;
        ++compared;
        ASSERT_EQ(out.values[lane], bitsOf(folded))
            << "operation " << int(step.op) << '/' << int(step.variant) << '/' << step.immediate << " of "
            << int(step.bits) << " bits on " << std::hex << in[0].values[lane] << ", " << in[1].values[lane]
            << ", " << in[2].values[lane];
      }
    }
    EXPECT_GE(compared, kLanes) << "operation " << int(step.op);
  }

  void expectBinary(Op op, Instruction::BinaryOps opcode, llvm::Type* type) {
    expectAgreement({.op = op, .bits = widthOf(type)}, type, [&](const Operands& in) {
      return llvm::ConstantFoldBinaryOpOperands(opcode, in[0], in[1], layout());
    });
  }

  void expectIntrinsic(Op op, Intrinsic::ID id, llvm::Type* type) {
    llvm::Function* callee = Intrinsic::getOrInsertDeclaration(&module_, id, type);
    expectAgreement({.op = op, .bits = widthOf(type), .immediate = id}, type, [&](const Operands& in) {
      llvm::SmallVector<Constant*> arguments(llvm::ArrayRef(in).take_front(callee->arg_size()));
      // The flag that would make some results poison.
      if (llvm::is_contained({Op::Abs, Op::LeadingZeros, Op::TrailingZeros}, op))
        arguments[1] = llvm::ConstantInt::getFalse(context_);
      // Which of two zeros is the smaller is left open.
      if ((id == Intrinsic::minnum || id == Intrinsic::maxnum) && in[0]->isZeroValue() &&
          in[1]->isZeroValue())
        return static_cast<Constant*>(nullptr);
      const llvm::unique_value call(llvm::CallInst::Create(
          callee, llvm::SmallVector<llvm::Value*>(arguments.begin(), arguments.end())));
      return llvm::ConstantFoldCall(llvm::cast<llvm::CallBase>(call.get()), callee, arguments);
    });
  }

  void expectComparisons(Op op, unsigned first, unsigned last, llvm::Type* type) {
    for (unsigned predicate = first; predicate <= last; ++predicate)
      expectAgreement({.op = op, .bits = widthOf(type), .variant = static_cast<uint8_t>(predicate)}, type,
                      [&](const Operands& in) {
                        return llvm::ConstantFoldCompareInstOperands(predicate, in[0], in[1], layout());
                      });
  }

  void expectCast(Op op, Instruction::CastOps opcode, llvm::Type* from, llvm::Type* to) {
    const bool isSigned = opcode == Instruction::SIToFP || opcode == Instruction::FPToSI;
    expectAgreement(
        {.op = op, .bits = widthOf(from), .variant = widthOf(to), .immediate = isSigned ? 1 : 0}, from,
        [&](const Operands& in) { return llvm::ConstantFoldCastOperand(opcode, in[0], to, layout()); });
  }

  const llvm::DataLayout& layout() const { return module_.getDataLayout(); }

private:
  static uint8_t widthOf(const llvm::Type* type) { return type->getScalarSizeInBits(); }

  std::vector<Constant*> integersOf(llvm::Type* type) {
    const uint64_t bits = widthOf(type);
    const uint64_t sign = uint64_t{1} << (bits - 1);
    std::vector<uint64_t> values{0, 1, 2, 3, bits - 1, bits, sign - 1, sign, sign + 1, ~0ULL, ~1ULL};
    while (values.size() < kLanes) {
      const uint64_t shift = values.size() % 2 == 0 ? 0 : random_() % 64;
      values.push_back(random_() >> shift);
    }
    std::vector<Constant*> constants;
    constants.reserve(values.size());
    for (const uint64_t value : values)
      constants.push_back(llvm::ConstantInt::get(type, value & llvm::maskTrailingOnes<uint64_t>(bits)));
    return constants;
  }

  std::vector<Constant*> realsOf(llvm::Type* type) {
    std::vector<double> values{0,   -0.0,  1,      -1,      0.5,   -0.5,     1.5,       2.5, -2.5,  0.1,
                               255, 1e-40, 0x1p31, -0x1p31, 1e300, INFINITY, -INFINITY, NAN, 0x1p32};
    while (values.size() < kLanes) {
      const int exponent = -20 - static_cast<int>(random_() % 48);
      values.push_back(std::ldexp(static_cast<double>(static_cast<int64_t>(random_())), exponent));
    }
    std::vector<Constant*> constants;
    constants.reserve(values.size());
    for (const double value : values)
      constants.push_back(llvm::ConstantFP::get(type, value));
    return constants;
  }

  llvm::LLVMContext context_;
  llvm::Module module_{"folded", context_};
  std::mt19937_64 random_{1}; // NOLINT(bugprone-random-generator-seed): tests must repeat.
};

TEST_F(ArithmeticTest, IntegerInstructions) {
  const std::map<Op, Instruction::BinaryOps> opcodes{
      {Op::Add, Instruction::Add},   {Op::Sub, Instruction::Sub},   {Op::Mul, Instruction::Mul},
      {Op::UDiv, Instruction::UDiv}, {Op::SDiv, Instruction::SDiv}, {Op::URem, Instruction::URem},
      {Op::SRem, Instruction::SRem}, {Op::Shl, Instruction::Shl},   {Op::LShr, Instruction::LShr},
      {Op::AShr, Instruction::AShr}, {Op::And, Instruction::And},   {Op::Or, Instruction::Or},
      {Op::Xor, Instruction::Xor}};
  for (const auto [op, opcode] : opcodes)
    for (const unsigned bits : kIntegerWidths)
      expectBinary(op, opcode, integer(bits));
}

TEST_F(ArithmeticTest, IntegerIntrinsics) {
  const std::map<Op, Intrinsic::ID> intrinsics{{Op::SMin, Intrinsic::smin},
                                               {Op::SMax, Intrinsic::smax},
                                               {Op::UMin, Intrinsic::umin},
                                               {Op::UMax, Intrinsic::umax},
                                               {Op::Abs, Intrinsic::abs},
                                               {Op::PopCount, Intrinsic::ctpop},
                                               {Op::LeadingZeros, Intrinsic::ctlz},
                                               {Op::TrailingZeros, Intrinsic::cttz},
                                               {Op::BitReverse, Intrinsic::bitreverse}};
  for (const auto [op, id] : intrinsics)
    for (const unsigned bits : kIntegerWidths)
      expectIntrinsic(op, id, integer(bits));
}

TEST_F(ArithmeticTest, RealInstructions) {
  for (const uint8_t bits : kRealWidths) {
    expectBinary(Op::RealAdd, Instruction::FAdd, real(bits));
    expectBinary(Op::RealSub, Instruction::FSub, real(bits));
    expectBinary(Op::RealMul, Instruction::FMul, real(bits));
    expectBinary(Op::RealDiv, Instruction::FDiv, real(bits));
    expectAgreement({.op = Op::RealNegate, .bits = bits}, real(bits), [&](const Operands& in) {
      return llvm::ConstantFoldUnaryOpOperand(Instruction::FNeg, in[0], layout());
    });
  }
}

TEST_F(ArithmeticTest, RealIntrinsics) {
  for (const Intrinsic::ID id : {Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::fabs, Intrinsic::floor,
                                 Intrinsic::ceil, Intrinsic::trunc, Intrinsic::round, Intrinsic::rint,
                                 Intrinsic::sqrt, Intrinsic::pow, Intrinsic::log2, Intrinsic::fma})
    for (const unsigned bits : kRealWidths)
      expectIntrinsic(Op::RealFunction, id, real(bits));
}

TEST_F(ArithmeticTest, Comparisons) {
  for (const unsigned bits : kIntegerWidths)
    expectComparisons(Op::Compare, CmpInst::FIRST_ICMP_PREDICATE, CmpInst::LAST_ICMP_PREDICATE,
                      integer(bits));
  for (const unsigned bits : kRealWidths)
    expectComparisons(Op::RealCompare, CmpInst::FIRST_FCMP_PREDICATE, CmpInst::LAST_FCMP_PREDICATE,
                      real(bits));
}

TEST_F(ArithmeticTest, Conversions) {
  for (const unsigned bits : kIntegerWidths) {
    for (const unsigned wider : kIntegerWidths) {
      if (wider <= bits) continue;
      expectCast(Op::SignExtend, Instruction::SExt, integer(bits), integer(wider));
      expectCast(Op::Truncate, Instruction::Trunc, integer(wider), integer(bits));
    }
    for (const unsigned realBits : kRealWidths) {
      expectCast(Op::IntToReal, Instruction::SIToFP, integer(bits), real(realBits));
      expectCast(Op::IntToReal, Instruction::UIToFP, integer(bits), real(realBits));
      expectCast(Op::RealToInt, Instruction::FPToSI, real(realBits), integer(bits));
      expectCast(Op::RealToInt, Instruction::FPToUI, real(realBits), integer(bits));
    }
  }
  expectCast(Op::RealResize, Instruction::FPExt, real(32), real(64));
  expectCast(Op::RealResize, Instruction::FPTrunc, real(64), real(32));
}

Register holding(uint64_t value, LaneMask tainted = 0) {
  Register all{.tainted = tainted};
  all.values.fill(value);
  return all;
}

TEST(Compute, DivisionByZeroGivesZero) {
  for (const Op op : {Op::UDiv, Op::SDiv, Op::URem, Op::SRem}) {
    Register out = holding(1);
    compute({.op = op, .bits = 32}, holding(7), holding(0), holding(7), kAllLanes, out);
    EXPECT_EQ(out.values, holding(0).values);
  }
}

TEST(Compute, LeavesInactiveLanesAlone) {
  Register out = holding(9, 0b1100);
  compute({.op = Op::Add, .bits = 32}, holding(1, 0b0011), holding(2), holding(1), 0b0101, out);
  EXPECT_EQ(llvm::ArrayRef(out.values).take_front(4).vec(), (std::vector<uint64_t>{3, 9, 3, 9}));
  EXPECT_EQ(out.tainted, 0b1001U);
}

TEST(Compute, SelectionRestsOnlyOnWhatItChooses) {
  Register condition;
  condition.values[1] = 1;
  Register out;
  compute({.op = Op::Select}, condition, holding(5, kAllLanes), holding(6), kAllLanes, out);
  EXPECT_EQ(out.values[0], 6U);
  EXPECT_EQ(out.values[1], 5U);
  EXPECT_EQ(out.tainted, laneBit(1));
}

TEST(Compute, NegativeIndexMovesBack) {
  Register out;
  compute({.op = Op::Index, .bits = 32, .immediate = 12}, holding(100), holding(0xfffffffe), holding(100),
          kAllLanes, out);
  EXPECT_EQ(out.values[0], 76U);
}

TEST(ApplyAtomic, FollowsCuda) {
  using Atomic = llvm::AtomicRMWInst;
  EXPECT_EQ(applyAtomic(Atomic::Max, 32, 0xffffffff, 1), 1U);
  EXPECT_EQ(applyAtomic(Atomic::UMax, 32, 0xffffffff, 1), 0xffffffffU);
  EXPECT_EQ(applyAtomic(Atomic::UIncWrap, 32, 6, 7), 7U);
  EXPECT_EQ(applyAtomic(Atomic::UIncWrap, 32, 7, 7), 0U);
  EXPECT_EQ(applyAtomic(Atomic::UDecWrap, 32, 0, 7), 7U);
  EXPECT_EQ(applyAtomic(Atomic::UDecWrap, 32, 9, 7), 7U);
  EXPECT_EQ(applyAtomic(Atomic::Xchg, 32, 3, 4), 4U);
  EXPECT_EQ(applyAtomic(Atomic::FAdd, 32, std::bit_cast<uint32_t>(1.5F), std::bit_cast<uint32_t>(2.0F)),
            std::bit_cast<uint32_t>(3.5F));
}

} // namespace
} // namespace cudalint
