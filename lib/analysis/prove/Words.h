// Machine integers as the numbers that their bits stand for when taken as signed; one bit is 0 or 1. Sums and
// products of 32 and 64 bits are assumed not to wrap. All else is exact, or else unknown.
#pragma once

#include "model/terms/Term.h"
#include "solver/Integers.h"

#include <bit>

namespace cudalint {

inline bool isPowerOrZero(int64_t value) {
  return value >= 0 && std::popcount(static_cast<uint64_t>(value)) <= 1;
}

class Words {
public:
  explicit Words(Integers& integers) : integers_(integers) {}

  static Bounds boundsOf(unsigned bits);

  /// Any of TermOp's integer operations on two operands of that width.
  Number binary(TermOp op, const Number& left, const Number& right, unsigned bits);
  /// Of numbers that do not wrap.
  Number product(const Number& left, const Number& right);
  /// Its lowest bits, with no assumption that they are all.
  Number wrapped(const Number& exact, unsigned bits);
  Number resized(const Number& value, unsigned from, unsigned to, bool isSigned);
  /// Some count of its bits, of which `kind` only says whether it is the same count.
  Number bitCount(unsigned kind, const Number& value, unsigned bits);
  Claim truthOf(const Number& bit) { return integers_.less(Integers::constant(0), bit); }
  Number bitOf(Claim claim) { return integers_.choose(claim, Integers::constant(1), Integers::constant(0)); }

private:
  Number asUnsigned(const Number& value, unsigned bits);
  Number asSigned(const Number& value, unsigned bits);
  Number fitted(const Number& exact, unsigned bits);
  Number anyResultOf(TermOp op, const Number& left, const Number& right, unsigned bits);
  Number logical(TermOp op, const Number& left, const Number& right);
  Number powerOfTwo(const Number& exponent, unsigned bits);
  Number masked(const Number& value, int64_t mask);
  std::optional<Number> maskedByTable(const Number& value, const Number& mask);
  std::optional<Number> commonBits(const Number& left, const Number& right);
  Number looselyCombined(TermOp op, const Number& left, const Number& right, unsigned bits);
  Number combined(TermOp op, const Number& left, const Number& right, unsigned bits);
  Number divided(TermOp op, const Number& left, const Number& right, unsigned bits);

  Integers& integers_;
};

} // namespace cudalint
