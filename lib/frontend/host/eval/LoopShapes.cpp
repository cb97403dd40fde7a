#include "frontend/host/eval/LoopShapes.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

bool contains(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt&)> predicate) {
  return statement && (predicate(*statement) ||
                       llvm::any_of(statement->children(),
                                    [&](const clang::Stmt* child) { return contains(child, predicate); }));
}

bool isLiteral(const clang::Expr* expression, uint64_t value) {
  const auto* literal = dyn_cast<clang::IntegerLiteral>(expression->IgnoreParenImpCasts());
  return literal && literal->getValue() == value;
}

/// The `x` of `x++` or `x += 1`.
const clang::Expr* incrementedBy(const clang::Stmt* statement) {
  if (const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(statement); block && block->size() == 1)
    return incrementedBy(block->body_front());
  if (const auto* unary = llvm::dyn_cast_or_null<clang::UnaryOperator>(statement))
    return unary->isIncrementOp() ? unary->getSubExpr() : nullptr;
  const auto* sum = llvm::dyn_cast_or_null<clang::BinaryOperator>(statement);
  return sum && sum->getOpcode() == clang::BO_AddAssign && isLiteral(sum->getRHS(), 1) ? sum->getLHS()
                                                                                       : nullptr;
}

bool isEmpty(const clang::Stmt* statement) {
  return !statement ||
         (llvm::isa<clang::NullStmt, clang::CompoundStmt>(statement) && statement->children().empty());
}

} // namespace

const clang::Decl* variableIn(const clang::Expr* expression) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  return reference ? reference->getDecl() : nullptr;
}

bool onlyScales(const LoopParts& parts) {
  const clang::Stmt& loop = *parts.whole;
  const auto scales = [](const clang::Stmt& statement) {
    const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
    return operation && llvm::is_contained({clang::BO_MulAssign, clang::BO_DivAssign, clang::BO_ShlAssign,
                                            clang::BO_ShrAssign, clang::BO_Shl, clang::BO_Shr, clang::BO_Mul},
                                           operation->getOpcode());
  };
  const auto doesMore = [&](const clang::Stmt& statement) {
    return &statement != &loop &&
           llvm::isa<clang::CallExpr, clang::ArraySubscriptExpr, clang::ForStmt, clang::WhileStmt>(statement);
  };
  const auto assigns = [](const clang::Stmt& statement) {
    return llvm::isa<clang::CompoundAssignOperator>(statement);
  };
  // In `while (s * r < n) r++` nothing is scaled; in `while ((1 << r) < n) r++` the shift stands for that.
  const auto shifts = [](const clang::Stmt& statement) {
    return llvm::isa<clang::BinaryOperator>(statement) &&
           llvm::cast<clang::BinaryOperator>(statement).isShiftOp();
  };
  return (contains(parts.body, scales) || contains(parts.increment, scales) ||
          contains(parts.condition, shifts) ||
          (contains(parts.condition, scales) && contains(parts.condition, assigns))) &&
         !contains(&loop, doesMore);
}

std::optional<Rounding> roundingOf(const LoopParts& loop) {
  if (!loop.condition || loop.testsLast || isEmpty(loop.body) == isEmpty(loop.increment)) return std::nullopt;
  const clang::Expr* size = incrementedBy(isEmpty(loop.body) ? loop.increment : loop.body);
  const auto* test = dyn_cast<clang::BinaryOperator>(loop.condition->IgnoreParenImpCasts());
  if (test && (test->getOpcode() == clang::BO_NE || test->getOpcode() == clang::BO_GT) &&
      isLiteral(test->getRHS(), 0))
    test = dyn_cast<clang::BinaryOperator>(test->getLHS()->IgnoreParenImpCasts());
  if (!size || !variableIn(size) || !test || variableIn(test->getLHS()) != variableIn(size) ||
      (test->getOpcode() != clang::BO_Rem && test->getOpcode() != clang::BO_And) ||
      contains(test->getRHS(), [&](const clang::Stmt& part) {
        return llvm::isa<clang::DeclRefExpr>(part) &&
               variableIn(llvm::cast<clang::Expr>(&part)) == variableIn(size);
      }))
    return std::nullopt;
  return Rounding{size, test};
}

bool mayBreak(const clang::Stmt& body) {
  return contains(&body, llvm::IsaPred<clang::BreakStmt, clang::GotoStmt>);
}
bool mayReturn(const clang::Stmt& body) { return contains(&body, llvm::IsaPred<clang::ReturnStmt>); }
bool mayJump(const clang::Stmt& body) {
  return contains(&body, llvm::IsaPred<clang::GotoStmt, clang::IndirectGotoStmt>);
}

} // namespace cudalint
