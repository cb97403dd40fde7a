#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// Gives each expression its value, and a glvalue its address.
class ExpressionEvaluator : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  Value evaluate(const clang::Expr* expression);
  Term test(const clang::Expr* condition);

private:
  Value evaluateLiteral(const clang::Expr& expression);
  Value evaluateWrapper(const clang::Expr& expression);
  Value evaluateBroken(const clang::Expr& expression);
  Value evaluateMember(const clang::MemberExpr& member);
  Value evaluateChoice(const clang::AbstractConditionalOperator& choice, bool isOnlyRead);
  Value evaluateToRead(const clang::Expr& expression);
  Value evaluateCast(const clang::CastExpr& cast);
  Value evaluateUnary(const clang::UnaryOperator& operation);
  Value evaluateBinary(const clang::BinaryOperator& operation);
};

} // namespace cudalint
