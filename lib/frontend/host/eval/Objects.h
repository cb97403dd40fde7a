#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// Builds objects in place, from constructors, lists and captures.
class ObjectBuilder : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  void initialize(const Value& address, clang::QualType type, const clang::Expr* initializer);
  void runInitializers(const clang::CXXConstructorDecl& constructor);
  Value evaluateLambda(const clang::LambdaExpr& lambda);
  Value evaluateNew(const clang::CXXNewExpr& allocation);
  Value evaluateList(const clang::CXXStdInitializerListExpr& list);

private:
  void initializeFromList(const Value& address, clang::QualType type, const clang::InitListExpr& list);
  void construct(const Value& address, const clang::CXXConstructExpr& construction);
};

} // namespace cudalint
