#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// Gives variables their storage, finds it by their names, and ends their lives.
class VariableBinder : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  void declare(const clang::VarDecl& variable);
  /// Has the variable's destructor run as its scope ends, if that matters.
  void guard(const clang::VarDecl& variable, const Value& address);
  void bindCopies(const clang::CXXRecordDecl& lambda, const Value& closure);
  Value addressOf(const clang::ValueDecl& declaration);
  /// Runs the destructors that matter, but for that many of the function's first ones.
  void destroyGuards(size_t kept);

private:
  Value initialValueOf(const clang::VarDecl& variable, const clang::Expr& initializer);
  Value addressOfGlobal(const clang::VarDecl& variable);

  std::map<const clang::Decl*, Value> globals_;
};

} // namespace cudalint
