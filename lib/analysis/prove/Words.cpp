#include "analysis/prove/Words.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

/// A larger factor is a hash's, whose product is meant to wrap.
constexpr double kLargestPlainFactor = 1 << 24;
/// Operands up to this wide are taken apart bit by bit.
constexpr unsigned kMostBits = 11;
constexpr unsigned kWidestShift = 62;

Number number(int64_t value) { return Integers::constant(value); }

uint64_t keyOf(TermOp op, unsigned bits) {
  return llvm::stable_hash_combine(static_cast<uint64_t>(op), bits);
}

} // namespace

Bounds Words::boundsOf(unsigned bits) {
  if (bits == 1) return {0, 1};
  return bits >= 53 ? Bounds()
                    : Bounds{-std::ldexp(1, static_cast<int>(bits) - 1),
                             std::ldexp(1, static_cast<int>(bits) - 1) - 1};
}

Number Words::asUnsigned(const Number& value, unsigned bits) {
  if (bits == 1) return value;
  const Number half = number(int64_t{1} << (bits / 2));
  const Number raised =
      integers_.add(value, integers_.multiply(half, number(int64_t{1} << (bits - bits / 2))));
  Number result = integers_.choose(integers_.less(value, number(0)), raised, value);
  result.span.lowest = std::max(0.0, result.span.lowest);
  return result;
}

/// Of a value that fits as unsigned.
Number Words::asSigned(const Number& value, unsigned bits) {
  const Number half =
      integers_.multiply(number(int64_t{1} << (bits / 2)), number(int64_t{1} << (bits - bits / 2 - 1)));
  return integers_.choose(integers_.less(value, half), value,
                          integers_.subtract(value, integers_.add(half, half)));
}

Number Words::wrapped(const Number& exact, unsigned bits) {
  const Bounds range = boundsOf(bits);
  if (exact.span.isWithin(range.lowest, range.highest)) return exact;
  if (bits > 1 && !integers_.valuesOf(exact).empty())
    return integers_.mapped(exact, [&](int64_t value) { return llvm::SignExtend64(value, bits); });
  const Number low = integers_.remainder(exact, number(int64_t{1} << bits));
  return bits == 1 ? low : asSigned(low, bits);
}

Number Words::fitted(const Number& exact, unsigned bits) { return bits >= 32 ? exact : wrapped(exact, bits); }

Number Words::product(const Number& left, const Number& right) {
  if (left.constant() || right.constant()) return integers_.multiply(left, right);
  return integers_.multiply(integers_.asFactor(left), integers_.asFactor(right));
}

Number Words::anyResultOf(TermOp op, const Number& left, const Number& right, unsigned bits) {
  return integers_.unknown(keyOf(op, bits), {left, right}, boundsOf(bits));
}

Number Words::bitCount(unsigned kind, const Number& value, unsigned bits) {
  return integers_.unknown(llvm::stable_hash_combine({kind, bits, 3}), value, {0, static_cast<double>(bits)});
}

Number Words::resized(const Number& value, unsigned from, unsigned to, bool isSigned) {
  const auto isOfUpperHalf = [](int64_t coefficient) { return !llvm::isInt<33>(coefficient); };
  if (to == 32 && from > to && llvm::any_of(llvm::make_second_range(value.terms), isOfUpperHalf))
    return wrapped(value, to);
  if (to <= from) return fitted(value, to);
  if (from == 1) return isSigned ? integers_.multiply(value, number(-1)) : value;
  return isSigned ? value : asUnsigned(value, from);
}

Number Words::logical(TermOp op, const Number& left, const Number& right) {
  const Claim first = truthOf(left);
  const Claim second = truthOf(right);
  if (op == TermOp::And || op == TermOp::Mul) return bitOf(integers_.both(first, second));
  if (op == TermOp::Or) return bitOf(integers_.either(first, second));
  return bitOf(
      integers_.both(integers_.either(first, second), integers_.negation(integers_.both(first, second))));
}

/// A shift by the width or more leaves nothing, on the GPU.
Number Words::powerOfTwo(const Number& exponent, unsigned bits) {
  llvm::SmallVector<int64_t> powers;
  for (unsigned shift = 0; shift <= std::min(bits, kWidestShift); ++shift)
    powers.push_back(int64_t{1} << shift);
  return integers_.lookUp(exponent, powers);
}

/// Each run of ones in the mask is the difference of two remainders.
Number Words::masked(const Number& value, int64_t mask) {
  if (mask < 0) return integers_.subtract(value, masked(value, ~mask));
  Number result = number(0);
  for (auto rest = static_cast<uint64_t>(mask); rest != 0;) {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    result =
        integers_.add(result, integers_.subtract(integers_.remainder(value, number(int64_t{1} << end)),
                                                 integers_.remainder(value, number(int64_t{1} << first))));
    rest = rest >> end << end;
  }
  const double most = value.span.lowest >= 0 ? value.span.highest : INFINITY;
  if (!result.constant()) result.span = {0, std::min(most, static_cast<double>(mask))};
  return result;
}

/// With a stride that halves or doubles, `x & (stride - 1)` and `x & stride` are remainders too.
std::optional<Number> Words::maskedByTable(const Number& value, const Number& mask) {
  const llvm::SmallVector<int64_t> masks = integers_.valuesOf(mask);
  const auto arePowers = [&](int64_t scale, int64_t shift) {
    return !masks.empty() &&
           llvm::all_of(masks, [&](int64_t each) { return isPowerOrZero(each * scale + shift); });
  };
  // Past the last bit, a power is zero and all bits lie below it.
  const auto below = [&](const Number& power) {
    return integers_.choose(integers_.less(number(0), power), integers_.remainder(value, power), value);
  };
  if (arePowers(1, 1)) return below(integers_.add(mask, number(1)));
  if (arePowers(-1, 0)) return integers_.subtract(value, below(integers_.subtract({}, mask)));
  if (!arePowers(1, 0)) return std::nullopt;
  return integers_.choose(integers_.less(below(integers_.add(mask, mask)), mask), number(0), mask);
}

std::optional<Number> Words::commonBits(const Number& left, const Number& right) {
  constexpr int64_t kLargestMask = int64_t{1} << 48;
  for (const auto& [value, other] : {std::pair{&left, &right}, {&right, &left}})
    if (const std::optional<int64_t> mask = other->constant();
        mask && *mask < kLargestMask && *mask > -kLargestMask)
      return masked(*value, *mask);
  for (const auto& [value, other] : {std::pair{&left, &right}, {&right, &left}}) {
    if (std::optional<Number> common = maskedByTable(*value, *other)) return common;
    // One fills the bits that a shift has left empty in the other.
    if (other->span.isWithin(0, kLargestMask) &&
        integers_
                .remainder(*value, number(static_cast<int64_t>(
                                       std::bit_ceil(static_cast<uint64_t>(other->span.highest) + 1))))
                .constant() == 0)
      return number(0);
  }
  const auto widthOf = [](const Number& value) {
    return value.span.isWithin(0, 1 << kMostBits) ? std::bit_width(static_cast<unsigned>(value.span.highest))
                                                  : 64;
  };
  const int width = std::min(widthOf(left), widthOf(right));
  if (width == 64) return std::nullopt;
  Number common = number(0);
  for (int bit = 0; bit < width; ++bit) {
    const auto isSetIn = [&](const Number& value) { return truthOf(masked(value, int64_t{1} << bit)); };
    common = integers_.add(common, integers_.choose(integers_.both(isSetIn(left), isSetIn(right)),
                                                    number(int64_t{1} << bit), number(0)));
  }
  return common;
}

/// What is left to say of `&`, `|` and `^` on wide operands. All of it holds for unbounded integers too.
Number Words::looselyCombined(TermOp op, const Number& left, const Number& right, unsigned bits) {
  Number result = integers_.unknown(keyOf(op, bits), {left, right}, {});
  const auto isNatural = [&](const Number& value) { return integers_.atMost(number(0), value); };
  const auto requireIf = [&](Claim condition, const Number& least, const Number& most) {
    integers_.require(result, integers_.either(integers_.negation(condition),
                                               integers_.both(integers_.atMost(least, result),
                                                              integers_.atMost(result, most))));
  };
  if (op == TermOp::And) {
    requireIf(isNatural(left), number(0), left);
    requireIf(isNatural(right), number(0), right);
  } else {
    requireIf(integers_.both(isNatural(left), isNatural(right)), number(0), integers_.add(left, right));
  }
  // The same mask twice undoes itself, so no two values give one result.
  if (op == TermOp::Xor)
    integers_.require(result, integers_.equal(integers_.unknown(keyOf(op, bits), {result, right}, {}), left));
  return result;
}

Number Words::combined(TermOp op, const Number& left, const Number& right, unsigned bits) {
  const std::optional<Number> common = commonBits(left, right);
  if (!common) return looselyCombined(op, left, right, bits);
  if (op == TermOp::And) return *common;
  Number result = integers_.subtract(integers_.add(left, right),
                                     integers_.multiply(*common, number(op == TermOp::Or ? 1 : 2)));
  if (result.constant() || common->constant()) return result;
  const auto wholeBitsOf = [](double most) {
    return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(most) + 1));
  };
  const Bounds both = left.span | right.span;
  if (both.isWithin(0, 0x1p50)) result.span = {0, static_cast<double>(wholeBitsOf(both.highest) - 1)};
  const auto [value, mask] =
      left.span.highest < right.span.highest ? std::tie(right, left) : std::tie(left, right);
  if (op == TermOp::Or || mask.constant() || !mask.span.isWithin(0, 1 << kMostBits)) return result;
  // The solver is slow on single bits, and a swizzle seldom needs them: it keeps the upper ones, and is its
  // own inverse.
  Number swizzled = looselyCombined(op, value, mask, bits);
  const Number row = number(wholeBitsOf(mask.span.highest));
  integers_.require(swizzled,
                    integers_.equal(integers_.quotient(swizzled, row), integers_.quotient(value, row)));
  integers_.require(swizzled, integers_.equal(swizzled, result), Need::LastResort);
  swizzled.span = result.span;
  return swizzled;
}

Number Words::divided(TermOp op, const Number& left, const Number& right, unsigned bits) {
  const bool isRest = op == TermOp::SRem || op == TermOp::URem;
  const auto divide = [&](const Number& dividend, const Number& by) {
    const Number divisor = integers_.asFactor(by);
    // What is left over from a size is an index of its own, and must stay one when it is multiplied.
    if (isRest && !divisor.constant() && integers_.valuesOf(divisor).empty())
      return integers_.asAtom(integers_.remainder(dividend, divisor));
    return isRest ? integers_.remainder(dividend, divisor) : integers_.quotient(dividend, divisor);
  };
  if (op == TermOp::UDiv || op == TermOp::URem) {
    const Number result = divide(asUnsigned(left, bits), asUnsigned(right, bits));
    return left.span.lowest >= 0 ? result : asSigned(result, bits);
  }
  if (left.span.lowest >= 0) return divide(left, right);
  const auto negated = [&](const Number& value) { return integers_.multiply(value, number(-1)); };
  return integers_.choose(integers_.less(left, number(0)), negated(divide(negated(left), right)),
                          divide(left, right));
}

Number Words::binary(TermOp op, const Number& left, const Number& right, unsigned bits) {
  if (op == TermOp::Equal) return bitOf(integers_.equal(left, right));
  if (op == TermOp::ULess) return bitOf(integers_.less(asUnsigned(left, bits), asUnsigned(right, bits)));
  if (op == TermOp::SLess)
    return bitOf(bits == 1 ? integers_.less(right, left) : integers_.less(left, right));
  if (bits == 1)
    return op <= TermOp::Mul || op >= TermOp::And ? logical(op, left, right)
                                                  : anyResultOf(op, left, right, bits);
  if (left.constant() && right.constant() && right.constant() != 0) {
    const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(bits);
    return number(
        llvm::SignExtend64(applyTermOp(op, bits, *left.constant() & mask, *right.constant() & mask), bits));
  }
  const auto isHashFactor = [&](const Number& factor, const Number& other) {
    if (!factor.constant() || factor.span.isWithin(-kLargestPlainFactor, kLargestPlainFactor)) return false;
    const double room =
        std::ldexp(1, static_cast<int>(bits) - 2) / std::abs(static_cast<double>(*factor.constant()));
    return !other.span.isWithin(-room, room);
  };
  const bool isShift = op == TermOp::Shl || op == TermOp::LShr || op == TermOp::AShr;
  if (isShift && bits == 64 && (right.span.lowest > kWidestShift || right.span.highest == kWidestShift + 1))
    return anyResultOf(op, left, right, bits);
  switch (op) {
  case TermOp::Add: return fitted(integers_.add(left, right), bits);
  case TermOp::Sub: return fitted(integers_.subtract(left, right), bits);
  case TermOp::Shl: {
    const Number factor = powerOfTwo(right, bits);
    // A byte or a flag is meant to get to the top bit.
    if (bits == 32 && left.span.isWithin(0, UINT16_MAX) && right.span.isWithin(0, 31))
      return wrapped(integers_.multiply(left, factor), bits);
    return isHashFactor(factor, left) ? anyResultOf(op, left, right, bits)
                                      : fitted(integers_.multiply(left, factor), bits);
  }
  case TermOp::Mul:
    return isHashFactor(left, right) || isHashFactor(right, left) ? anyResultOf(op, left, right, bits)
                                                                  : fitted(product(left, right), bits);
  case TermOp::AShr: return integers_.quotient(left, powerOfTwo(right, bits));
  case TermOp::LShr: return divided(TermOp::UDiv, left, powerOfTwo(right, bits), bits);
  case TermOp::SDiv:
  case TermOp::UDiv:
  case TermOp::SRem:
  case TermOp::URem: return divided(op, left, right, bits);
  default: return combined(op, left, right, bits);
  }
}

} // namespace cudalint
