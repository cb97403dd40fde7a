// Questions about unbounded integers. A number is kept as a polynomial, and factored before Z3 sees it. Z3
// gets each product of unknowns as a variable of its own, with the laws that order two products with a common
// factor. That is weaker than multiplication, so "impossible" still holds, and it decides `row * n + column`
// at once.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cmath>
#include <map>
#include <memory>
#include <optional>

namespace cudalint {

/// Both ends included. They are rounded outwards where a double cannot hold them.
struct Bounds {
  double lowest = -INFINITY;
  double highest = INFINITY;

  bool isWithin(double least, double most) const { return lowest >= least && highest <= most; }
};

/// Of a sum, of a product, of either, and of both.
Bounds operator+(Bounds left, Bounds right);
Bounds operator*(Bounds left, Bounds right);
Bounds operator|(Bounds left, Bounds right);
Bounds operator&(Bounds left, Bounds right);

struct Number {
  /// The coefficient of each sorted list of factors. The empty list has the constant.
  std::map<llvm::SmallVector<unsigned, 3>, int64_t> terms;
  Bounds span{0, 0};

  std::optional<int64_t> constant() const;
};

/// A statement about numbers.
struct Claim {
  static constexpr unsigned kFalse = 0;
  static constexpr unsigned kTrue = 1;
  unsigned id = kTrue;

  bool isTrue() const { return id == kTrue; }
  bool isFalse() const { return id == kFalse; }
};

enum class Need : uint8_t {
  Always,
  /// It is costly, and told only where the question stays open without it.
  LastResort,
};

class Integers {
public:
  Integers();
  ~Integers();

  static Number constant(int64_t value);
  /// A function that its key and the span of its values name, and of which no more is known; without
  /// arguments, a variable. Products are factored by one that `isSize`.
  Number unknown(uint64_t function, llvm::ArrayRef<Number> arguments, Bounds span, bool isSize = false);

  Number add(const Number& left, const Number& right);
  Number subtract(const Number& left, const Number& right) {
    return add(left, multiply(right, constant(-1)));
  }
  Number multiply(const Number& left, const Number& right);
  /// As one factor, which is not multiplied out.
  Number asAtom(const Number& number);
  /// A sum of sizes as one factor, so that `row * (width - 2)` keeps its shape. Any other number as it is.
  Number asFactor(const Number& number);
  /// Rounded down. Both are unknown if the divisor is negative, and must not be used if it is zero.
  Number quotient(const Number& dividend, const Number& divisor);
  Number remainder(const Number& dividend, const Number& divisor);
  Number choose(Claim condition, const Number& ifTrue, const Number& ifFalse);
  /// `values[index]`; for any other index, the last. Multiplying by it stays linear.
  Number lookUp(const Number& index, llvm::ArrayRef<int64_t> values);

  /// All that it can be, if it is a table's entry, scaled and shifted; otherwise nothing.
  llvm::SmallVector<int64_t> valuesOf(const Number& number) const;
  /// Of a number that has such values.
  Number mapped(const Number& entry, llvm::function_ref<int64_t(int64_t)> map);
  /// The nearest number to `value` that is so.
  Number noLessThan(const Number& value, const Number& least);
  Number noMoreThan(const Number& value, const Number& most);
  Number clamped(const Number& value, Bounds bounds);
  /// Adds a fact to each question that mentions an unknown. It must be able to hold whatever else
  /// is so, or it would prove anything.
  void require(const Number& unknown, Claim fact, Need need = Need::Always);

  Claim less(const Number& left, const Number& right);
  Claim atMost(const Number& left, const Number& right) { return negation(less(right, left)); }
  Claim equal(const Number& left, const Number& right);
  Claim negation(Claim claim);
  Claim both(Claim first, Claim second);
  Claim either(Claim first, Claim second) { return negation(both(negation(first), negation(second))); }

  /// False also if Z3 does not know. Its work is counted. Unless it `isThorough`, only the quick engine is
  /// asked.
  bool isImpossible(Claim claim, bool isThorough);
  uint64_t work() const;

private:
  class Theory;

  Number quotientByConstant(const Number& dividend, int64_t divisor);
  Number quotientByVolume(const Number& dividend, const Number& volume);

  std::unique_ptr<Theory> theory_;
};

} // namespace cudalint
