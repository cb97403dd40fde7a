#include "analysis/execute/Arithmetic.h"

#include "analysis/execute/Address.h"

#include <llvm/IR/Intrinsics.h>

#include <cmath>

// Compiles a function once more for wide vector registers; the loader picks what the processor can run.
#ifdef __x86_64__
#define CUDALINT_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define CUDALINT_VECTORIZED
#endif

namespace cudalint {
namespace {

using Predicate = llvm::CmpInst::Predicate;

template <typename Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
template <typename Real>
Real unpack(uint64_t bits) {
  return std::bit_cast<Real>(static_cast<BitsOf<Real>>(bits));
}
template <typename Real>
uint64_t pack(Real value) {
  return std::bit_cast<BitsOf<Real>>(value);
}
uint64_t packAs(double value, unsigned bits) {
  return bits == 32 ? pack(static_cast<float>(value)) : pack(value);
}

int64_t signedOf(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

[[gnu::always_inline]] inline void compare(const Step& step, const Register& left, const Register& right,
                                           LaneMask lanes, Register& out) {
  const auto predicate = static_cast<Predicate>(step.variant);
  const bool swaps = llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate);
  const auto& a = (swaps ? right : left).values;
  const auto& b = (swaps ? left : right).values;
  const uint64_t negation =
      predicate == Predicate::ICMP_NE || llvm::ICmpInst::isGE(predicate) || llvm::ICmpInst::isLE(predicate)
          ? 1
          : 0;
  // Flipping the sign bit makes an unsigned comparison a signed one.
  const uint64_t flip = llvm::ICmpInst::isSigned(predicate) ? uint64_t{1} << (step.bits - 1) : 0;
  if (llvm::ICmpInst::isEquality(predicate))
    fillLanes(out, lanes, [&](unsigned i) { return static_cast<uint64_t>(a[i] == b[i]) ^ negation; });
  else
    fillLanes(out, lanes,
              [&](unsigned i) { return static_cast<uint64_t>((a[i] ^ flip) < (b[i] ^ flip)) ^ negation; });
}

[[gnu::always_inline]] inline void computeInteger(const Step& step, const Register& left,
                                                  const Register& right, LaneMask lanes, Register& out) {
  const unsigned bits = step.bits;
  const uint64_t width = llvm::maskTrailingOnes<uint64_t>(bits);
  const auto apply = [&](auto operation) __attribute__((always_inline)) {
    fillLanes(out, lanes, [&](unsigned i) {
      return static_cast<uint64_t>(operation(left.values[i], right.values[i])) & width;
    });
  };
  const auto applySigned = [&](auto operation) __attribute__((always_inline)) {
    apply([&](uint64_t a, uint64_t b) { return operation(signedOf(a, bits), signedOf(b, bits)); });
  };
  switch (step.op) {
  case Op::Add: return apply(std::plus());
  case Op::Sub: return apply(std::minus());
  case Op::Mul: return apply(std::multiplies());
  case Op::UDiv: return apply([](uint64_t a, uint64_t b) { return b == 0 ? 0 : a / b; });
  case Op::URem: return apply([](uint64_t a, uint64_t b) { return b == 0 ? 0 : a % b; });
  case Op::SDiv:
    return applySigned([](int64_t a, int64_t b) -> uint64_t {
      return b == 0 ? 0 : b == -1 ? 0 - static_cast<uint64_t>(a) : a / b;
    });
  case Op::SRem: return applySigned([](int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; });
  case Op::Shl: return apply([](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; });
  case Op::LShr: return apply([](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; });
  case Op::AShr:
    return apply([&](uint64_t a, uint64_t b) { return signedOf(a, bits) >> std::min<uint64_t>(b, 63); });
  case Op::And: return apply(std::bit_and());
  case Op::Or: return apply(std::bit_or());
  case Op::Xor: return apply(std::bit_xor());
  case Op::SMin: return applySigned([](int64_t a, int64_t b) { return std::min(a, b); });
  case Op::SMax: return applySigned([](int64_t a, int64_t b) { return std::max(a, b); });
  case Op::UMin: return apply([](uint64_t a, uint64_t b) { return std::min(a, b); });
  case Op::UMax: return apply([](uint64_t a, uint64_t b) { return std::max(a, b); });
  case Op::Abs: return apply([&](uint64_t a, uint64_t) { return signedOf(a, bits) < 0 ? 0 - a : a; });
  case Op::PopCount: return apply([](uint64_t a, uint64_t) { return std::popcount(a); });
  case Op::LeadingZeros:
    return apply([&](uint64_t a, uint64_t) { return std::countl_zero(a) - (64 - bits); });
  case Op::TrailingZeros:
    return apply([&](uint64_t a, uint64_t) { return std::min<unsigned>(std::countr_zero(a), bits); });
  default: return apply([&](uint64_t a, uint64_t) { return llvm::reverseBits(a) >> (64 - bits); });
  }
}

template <typename Real>
Real applyFunction(int64_t intrinsic, Real a, Real b, Real c) {
  switch (intrinsic) {
  case llvm::Intrinsic::minnum: return std::fmin(a, b);
  case llvm::Intrinsic::maxnum: return std::fmax(a, b);
  case llvm::Intrinsic::fabs: return std::fabs(a);
  case llvm::Intrinsic::floor: return std::floor(a);
  case llvm::Intrinsic::ceil: return std::ceil(a);
  case llvm::Intrinsic::trunc: return std::trunc(a);
  case llvm::Intrinsic::round: return std::round(a);
  case llvm::Intrinsic::rint: return std::rint(a);
  case llvm::Intrinsic::sqrt: return std::sqrt(a);
  case llvm::Intrinsic::pow: return std::pow(a, b);
  case llvm::Intrinsic::log2: return std::log2(a);
  default: return std::fma(a, b, c);
  }
}

template <typename Real>
[[gnu::always_inline]] inline void computeReal(const Step& step, const Register& a, const Register& b,
                                               const Register& c, LaneMask lanes, Register& out) {
  const auto apply = [&](auto operation) __attribute__((always_inline)) {
    fillLanes(out, lanes, [&](unsigned i) -> uint64_t {
      return operation(unpack<Real>(a.values[i]), unpack<Real>(b.values[i]));
    });
  };
  switch (step.op) {
  case Op::RealAdd: return apply([](Real x, Real y) { return pack(x + y); });
  case Op::RealSub: return apply([](Real x, Real y) { return pack(x - y); });
  case Op::RealMul: return apply([](Real x, Real y) { return pack(x * y); });
  case Op::RealDiv: return apply([](Real x, Real y) { return pack(x / y); });
  case Op::RealNegate: return apply([](Real x, Real) { return pack(-x); });
  case Op::RealResize: return apply([&](Real x, Real) { return packAs(x, step.variant); });
  case Op::RealToInt:
    return apply([&](Real x, Real) {
      return (std::fabs(x) < Real(9e18) ? static_cast<int64_t>(x) : 0) &
             llvm::maskTrailingOnes<uint64_t>(step.variant);
    });
  // A predicate's four bits say whether it holds for equal, greater, less and unordered operands.
  case Op::RealCompare:
    return apply([&](Real x, Real y) {
      return step.variant >> (x == y ? 0 : x > y ? 1 : x < y ? 2 : 3) & 1;
    });
  default:
    return fillLanes(out, lanes, [&](unsigned i) {
      return pack(applyFunction(step.immediate, unpack<Real>(a.values[i]), unpack<Real>(b.values[i]),
                                unpack<Real>(c.values[i])));
    });
  }
}

[[gnu::always_inline]] inline void select(const Register& condition, const Register& ifTrue,
                                          const Register& ifFalse, LaneMask lanes, Register& out) {
  const LaneMask chosen = condition.trueLanes();
  const LaneMask fromTrue = ifTrue.poisoned & chosen & lanes;
  const LaneMask fromFalse = ifFalse.poisoned & ~chosen & lanes;
  out.setMarks(lanes, condition.tainted | (ifTrue.tainted & chosen) | (ifFalse.tainted & ~chosen),
               condition.poisoned | fromTrue | fromFalse,
               (fromTrue != 0    ? ifTrue
                : fromFalse != 0 ? ifFalse
                                 : condition)
                   .poison);
  fillLanes(out, lanes,
            [&](unsigned i) { return condition.values[i] != 0 ? ifTrue.values[i] : ifFalse.values[i]; });
}

CUDALINT_VECTORIZED void computeLanes(const Step& step, const Register& a, const Register& b,
                                      const Register& c, LaneMask lanes, Register& out) {
  if (step.op == Op::Select) return select(a, b, c, lanes, out);
  out.setMarks(lanes, step.yieldsData ? kAllLanes : a.tainted | b.tainted | c.tainted,
               a.poisoned | b.poisoned | c.poisoned,
               ((a.poisoned & lanes) != 0   ? a
                : (b.poisoned & lanes) != 0 ? b
                                            : c)
                   .poison);
  if (step.op <= Op::BitReverse) return computeInteger(step, a, b, lanes, out);
  const unsigned bits = step.bits;
  const auto resultWidth = [&] { return llvm::maskTrailingOnes<uint64_t>(step.variant); };
  switch (step.op) {
  case Op::Compare: return compare(step, a, b, lanes, out);
  case Op::SignExtend:
    return fillLanes(out, lanes,
                     [&, width = resultWidth()](unsigned i) { return signedOf(a.values[i], bits) & width; });
  case Op::Truncate:
    return fillLanes(out, lanes, [&, width = resultWidth()](unsigned i) { return a.values[i] & width; });
  case Op::Index:
    return fillLanes(out, lanes, [&, scale = static_cast<uint64_t>(step.immediate)](unsigned i) {
      return a.values[i] + signedOf(b.values[i], bits) * scale;
    });
  case Op::SharedPointer:
    return fillLanes(out, lanes, [&](unsigned i) { return address::fromShared(a.values[i]); });
  case Op::IntToReal:
    return fillLanes(out, lanes, [&](unsigned i) {
      const uint64_t value = a.values[i];
      return packAs(step.immediate != 0 ? static_cast<double>(signedOf(value, bits))
                                        : static_cast<double>(value),
                    step.variant);
    });
  default:
    return bits == 32 ? computeReal<float>(step, a, b, c, lanes, out)
                      : computeReal<double>(step, a, b, c, lanes, out);
  }
}

CUDALINT_VECTORIZED std::array<uint64_t, 2> extremesOfLanes(const Register& values, LaneMask lanes) {
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const uint64_t absent = uint64_t{lanes >> lane & 1} - 1;
    lowest = std::min(lowest, values.values[lane] | absent);
    highest = std::max(highest, values.values[lane] & ~absent);
  }
  return {lowest, highest};
}

CUDALINT_VECTORIZED void makeUpLanes(const Register& addresses, const Piece& piece, unsigned seed,
                                     LaneMask lanes, Register& out) {
  fillLanes(out, lanes, [&addresses, piece, seed](unsigned lane) {
    return madeUpValue(addresses.values[lane] + piece.offset, piece, seed);
  });
}

CUDALINT_VECTORIZED void digestLanes(const std::array<const Register*, 4>& inputs, uint64_t occasion,
                                     uint64_t perLane, LaneMask lanes, Register& out) {
  fillLanes(out, lanes, [&](unsigned lane) {
    const uint64_t first = inputs[0]->values[lane] + occasion + perLane * lane;
    return mix(mix(first, inputs[1]->values[lane]), inputs[2]->values[lane] * 3 + inputs[3]->values[lane]);
  });
}

} // namespace

void compute(const Step& step, const Register& a, const Register& b, const Register& c, LaneMask lanes,
             Register& out) {
  computeLanes(step, a, b, c, lanes, out);
}

std::pair<uint64_t, uint64_t> extremesOf(const Register& values, LaneMask lanes) {
  const auto [lowest, highest] = extremesOfLanes(values, lanes);
  return {lowest, highest};
}

void makeUpValues(const Register& keys, const Piece& piece, unsigned seed, LaneMask lanes, Register& out) {
  makeUpLanes(keys, piece, seed, lanes, out);
}

void digestValues(const std::array<const Register*, 4>& inputs, std::optional<uint64_t> occasion,
                  LaneMask lanes, Register& out) {
  digestLanes(inputs, occasion.value_or(0), occasion ? 1 : 0, lanes, out);
}

uint64_t overflowOf(const Step& step, uint64_t a, uint64_t b) {
  // Unsigned arithmetic on a negative offset wraps by design.
  if (signedOf(a, step.bits) < 0 || (step.op != Op::Truncate && signedOf(b, step.bits) < 0)) return 0;
  const uint64_t exact = step.op == Op::Truncate ? a
                         : step.op == Op::Add    ? a + b
                         : step.op == Op::Mul    ? a * b
                                                 : a << (b & 31);
  return exact >> (step.immediate != 0 ? 31 : 32) != 0 ? exact : 0;
}

uint64_t applyAtomic(unsigned operation, unsigned bits, uint64_t old, uint64_t operand) {
  using Atomic = llvm::AtomicRMWInst;
  const bool isLess = signedOf(old, bits) < signedOf(operand, bits);
  switch (operation) {
  case Atomic::Add: return old + operand;
  case Atomic::Sub: return old - operand;
  case Atomic::And: return old & operand;
  case Atomic::Or: return old | operand;
  case Atomic::Xor: return old ^ operand;
  case Atomic::Max: return isLess ? operand : old;
  case Atomic::Min: return isLess ? old : operand;
  case Atomic::UMax: return std::max(old, operand);
  case Atomic::UMin: return std::min(old, operand);
  case Atomic::UIncWrap: return old >= operand ? 0 : old + 1;
  case Atomic::UDecWrap: return old == 0 || old > operand ? operand : old - 1;
  case Atomic::FAdd:
    return bits == 64 ? pack(unpack<double>(old) + unpack<double>(operand))
                      : pack(unpack<float>(old) + unpack<float>(operand));
  default: return operand;
  }
}

} // namespace cudalint
