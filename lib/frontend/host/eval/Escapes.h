#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// Assumes what code that is not followed may do with the values that it is handed.
class EscapeHandler : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  void escape(const Value& value, clang::QualType type, const clang::Expr& site,
              SymbolOrigin origin = SymbolOrigin::Opaque);
  /// For the operand of a construct that is not understood, which gets a glvalue by reference.
  void escapeOperand(const Value& value, const clang::Expr& operand, const clang::Expr& site);
  /// Forgets the integers in those places, and returns how many were known.
  unsigned forget(llvm::ArrayRef<const clang::Expr*> places);
  // For a strict model.
  void forgetAllChangedBy(const clang::Stmt& code);
  /// In place of running it.
  void passOver(const clang::Stmt& code);

private:
  void runInstancesOf(const clang::CXXRecordDecl& lambda, const Value& closure, const clang::Expr& site);
  /// For a strict model: one call that stands for any number of them, at any later time.
  void runAtAnyTime(const clang::CXXMethodDecl& body, const Value& closure, const clang::Expr& site);
  void escapeLambda(const Value& closure, const clang::CXXRecordDecl& lambda, const clang::Expr& site);
};

} // namespace cudalint
