#pragma once

#include "frontend/host/eval/Store.h"

#include <clang/AST/Expr.h>

namespace cudalint {

/// C++'s operators and conversions on values.
class HostArithmetic {
public:
  HostArithmetic(const clang::ASTContext& context, Store& store) : context_(context), store_(store) {}

  Value combine(clang::BinaryOperatorKind kind, const Value& left, clang::QualType leftType,
                const Value& right, clang::QualType rightType);
  Value convert(const Value& value, clang::QualType from, clang::QualType to);
  Term truthOf(const Value& value);
  /// Of a pointer from outside; null if nothing has tested it.
  Term knownTruthOf(const Value& pointer) const { return isNonNull_.lookup(pointer.object); }
  Value zeroOf(clang::QualType type) const;

private:
  const clang::ASTContext& context_;
  Store& store_;
  /// Whether each pointer from outside points to anything.
  llvm::DenseMap<ObjectId, Term> isNonNull_;
};

} // namespace cudalint
