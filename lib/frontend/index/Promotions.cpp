#include "frontend/index/Promotions.h"

#include "frontend/index/Spelling.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

bool isDouble(clang::QualType type) { return type->isSpecificBuiltinType(clang::BuiltinType::Double); }
bool isFloat(clang::QualType type) { return type->isSpecificBuiltinType(clang::BuiltinType::Float); }

bool isWidenedFloat(const clang::Expr& expression) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&expression);
  return cast && cast->getCastKind() == clang::CK_FloatingCast && isDouble(cast->getType()) &&
         isFloat(cast->getSubExpr()->getType());
}

/// A `double` literal, or arithmetic on nothing but literals.
const clang::Expr* doubleLiteralIn(const clang::Expr& expression) {
  const clang::Expr* core = expression.IgnoreParens();
  if (const auto* sign = dyn_cast<clang::UnaryOperator>(core)) core = sign->getSubExpr()->IgnoreParens();
  const auto* operation = dyn_cast<clang::BinaryOperator>(core);
  const auto isLiteral = [](const clang::Expr* operand) {
    return doubleLiteralIn(*operand) || llvm::isa<clang::IntegerLiteral>(operand->IgnoreParenImpCasts());
  };
  const bool isConstant = operation ? isLiteral(operation->getLHS()) && isLiteral(operation->getRHS())
                                    : llvm::isa<clang::FloatingLiteral>(core);
  return isConstant && isDouble(core->getType()) ? core : nullptr;
}

Promotion promotionBy(const clang::Expr& cause, ParsedUnit& unit) {
  const std::string text = textOf(cause.getSourceRange(), unit);
  const bool isSpelledOut = !cause.getBeginLoc().isMacroID() && llvm::isa<clang::FloatingLiteral>(cause);
  return {rangeOf(cause.getSourceRange(), unit), text, isSpelledOut ? text + "f" : "float(" + text + ")"};
}

} // namespace

std::optional<Promotion> promotionIn(const clang::Expr& expression, ParsedUnit& unit) {
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression)) {
    const clang::Expr& left = *operation->getLHS();
    const clang::Expr& right = *operation->getRHS();
    const bool updatesFloat = operation->isCompoundAssignmentOp() && isFloat(left.getType());
    if (!updatesFloat && !operation->isAdditiveOp() && !operation->isMultiplicativeOp()) return std::nullopt;
    const clang::Expr* literal = updatesFloat || isWidenedFloat(left) ? doubleLiteralIn(right)
                                 : isWidenedFloat(right)              ? doubleLiteralIn(left)
                                                                      : nullptr;
    return literal ? std::optional(promotionBy(*literal, unit)) : std::nullopt;
  }
  // `pow(x, 2.0)` and `fmax(x, 0.0)`: the literal picks the double overload.
  const auto* call = dyn_cast<clang::CallExpr>(&expression);
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !isDouble(call->getType()) || unit.isUserCode(callee->getLocation())) return std::nullopt;
  const auto isFloatArgument = [](const clang::Expr* argument) {
    return isFloat(argument->IgnoreImpCasts()->getType());
  };
  if (llvm::none_of(call->arguments(), isFloatArgument)) return std::nullopt;
  for (const clang::Expr* argument : call->arguments())
    if (const clang::Expr* literal = doubleLiteralIn(*argument)) return promotionBy(*literal, unit);
  const std::string name = callee->getNameAsString();
  return Promotion{rangeOf(call->getCallee()->getSourceRange(), unit), name, name + "f"};
}

} // namespace cudalint
