// Symbolic scalars: fixed-width integers as in LLVM IR, and the few real operations that size a launch.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace cudalint {

using SymbolId = unsigned;
using SymbolSet = std::set<SymbolId>;
using SymbolValues = std::map<SymbolId, int64_t>;

enum class TermOp : uint8_t {
  Constant,
  Symbol,
  /// Its operand, under the name of the variable that holds it.
  Named,
  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  Equal,
  SLess,
  ULess,
  Select,
  ZExt,
  SExt,
  Trunc,
  // A real is the 64 bits of a double.
  IntToReal,
  RealToInt,
  RealAdd,
  RealSub,
  RealMul,
  RealDiv,
  RealPow,
  RealLess,
  RealCeil,
  RealFloor,
  RealLog2,
};

/// An immutable expression. One made of constants knows its value but keeps its shape, because
/// `(1000 + 255) / 256` says more about a grid than 4 does.
class Term {
public:
  Term() = default;

  static Term constant(uint64_t value, unsigned bits);
  static Term boolean(bool value) { return constant(value ? 1 : 0, 1); }
  static Term real(double value);
  static Term symbol(SymbolId id, unsigned bits);
  static Term binary(TermOp op, const Term& left, const Term& right);
  static Term unary(TermOp op, const Term& operand, unsigned bits);
  static Term select(const Term& condition, const Term& ifTrue, const Term& ifFalse);

  Term named(std::string name) const;
  Term resized(unsigned bits, bool isSigned) const;
  Term isNonZero() const;
  Term operator~() const { return binary(TermOp::Xor, *this, boolean(true)); }
  Term operator&(const Term& other) const { return binary(TermOp::And, *this, other); }
  Term operator|(const Term& other) const { return binary(TermOp::Or, *this, other); }
  Term operator+(const Term& other) const { return binary(TermOp::Add, *this, other); }
  Term operator-(const Term& other) const { return binary(TermOp::Sub, *this, other); }
  Term operator*(const Term& other) const { return binary(TermOp::Mul, *this, other); }

  explicit operator bool() const { return node_ != nullptr; }
  TermOp op() const;
  unsigned bits() const;
  unsigned depth() const;
  llvm::ArrayRef<Term> operands() const;
  SymbolId symbolId() const;
  const std::string& name() const;
  /// Zero-extended. Present if the term holds no symbol.
  std::optional<uint64_t> value() const;
  std::optional<int64_t> signedValue() const;

  /// Equal for terms that differ only in names, and for constants of one value.
  uint64_t hash() const;
  bool sameAs(const Term& other) const { return hash() == other.hash(); }
  const void* identity() const { return node_.get(); }

  /// Without the names and integer conversions around it.
  Term core() const;
  /// Visits each distinct subterm once, this one first.
  void forEachPart(llvm::function_ref<void(const Term&)> visit) const;
  void collectSymbols(SymbolSet& symbols) const;
  SymbolSet symbols() const;

private:
  struct Node;
  static Term make(TermOp op, unsigned bits, llvm::ArrayRef<Term> operands);

  std::shared_ptr<const Node> node_;
};

/// One operation on zero-extended values, not yet cut to its result's width. Division by zero gives zero.
uint64_t applyTermOp(TermOp op, unsigned operandBits, uint64_t a, uint64_t b);

/// Computes terms from the values of their symbols. One that has none counts as 1.
class TermEvaluator {
public:
  explicit TermEvaluator(const SymbolValues& symbolValues) : symbolValues_(symbolValues) {}

  /// Zero-extended.
  uint64_t operator()(const Term& term);
  int64_t signedValue(const Term& term);
  /// Whether a product or a narrowing in anything evaluated so far has lost bits.
  bool hasOverflowed() const { return hasOverflowed_; }

private:
  const SymbolValues& symbolValues_;
  /// Each entry keeps its term alive, so that no other term can take its address.
  llvm::DenseMap<const void*, std::pair<Term, uint64_t>> known_;
  bool hasOverflowed_ = false;
};

} // namespace cudalint
