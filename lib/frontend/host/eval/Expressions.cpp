#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"

namespace cudalint {
namespace {

using llvm::dyn_cast;

int64_t offsetOfBaseIn(clang::QualType derived, const clang::CastExpr& cast) {
  if (derived->isPointerType()) derived = derived->getPointeeType();
  int64_t offset = 0;
  for (const clang::CXXBaseSpecifier* base : cast.path())
    offset += byteOffsetOfBase(std::exchange(derived, base->getType()), base->getType());
  return offset;
}

} // namespace

Term ExpressionEvaluator::test(const clang::Expr* condition) {
  return arithmetic.truthOf(evaluate(condition));
}

Value ExpressionEvaluator::evaluateMember(const clang::MemberExpr& member) {
  const Value base = evaluate(member.getBase());
  const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (!field) return parts.variables.addressOf(*member.getMemberDecl());
  if (field->isBitField()) return {};
  const unsigned offset = byteOffsetOf(*field);
  if (base.kind == Value::Kind::Aggregate) return base.memberAt(offset);
  if (!field->getType()->isReferenceType()) return base.advanced(offset);
  return memory.load(base.advanced(offset), field->getType(), field->getNameAsString());
}

// `a < b ? a : b` yields an address; two variables cannot be merged, but their values can.
Value ExpressionEvaluator::evaluateChoice(const clang::AbstractConditionalOperator& choice, bool isOnlyRead) {
  const bool copies = choice.isGLValue() && choice.getType()->isScalarType() && (isOnlyRead || !isStrict);
  const auto arm = [&](const clang::Expr& each) {
    if (!copies) return evaluate(&each);
    const Value address = isOnlyRead ? evaluateToRead(each) : evaluate(&each);
    Value value = memory.read(address, each);
    // A write to the copy would not reach the variable.
    if (!isOnlyRead) parts.escapes.escapeOperand(address, each, choice);
    return value;
  };
  const Value value = path.branch(
      test(choice.getCond()), [&] { return arm(*choice.getTrueExpr()); },
      [&] { return arm(*choice.getFalseExpr()); });
  return copies ? memory.temporaryHolding(value, choice.getType()) : value;
}

Value ExpressionEvaluator::evaluateToRead(const clang::Expr& expression) {
  const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression.IgnoreParens());
  if (!choice || !choice->isGLValue() || choice->isTypeDependent()) return evaluate(&expression);
  return path.enter(*choice) ? evaluateChoice(*choice, true) : Value{};
}

Value ExpressionEvaluator::evaluateCast(const clang::CastExpr& cast) {
  const clang::Expr& operand = *cast.getSubExpr();
  const bool isRead = cast.getCastKind() == clang::CK_LValueToRValue || cast.getType().isConstQualified();
  Value value = isRead ? evaluateToRead(operand) : evaluate(&operand);
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue: return memory.read(value, operand);
  case clang::CK_NullToPointer: return Value::pointer(kNullObject);
  case clang::CK_ArrayToPointerDecay:
    if (value.isAddress() && value.term.value() && value.array.isEmpty() &&
        llvm::isa<clang::MemberExpr>(operand.IgnoreParens())) {
      const unsigned begin = *value.term.value();
      value.array = {begin, begin + byteSizeOf(operand.getType(), context)};
    }
    return value;
  case clang::CK_BaseToDerived: return value.advanced(-offsetOfBaseIn(cast.getType(), cast));
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase: return value.advanced(offsetOfBaseIn(operand.getType(), cast));
  case clang::CK_IntegralToPointer:
  case clang::CK_PointerToIntegral: memory.expose(value); return {};
  default: return cast.isGLValue() ? value : arithmetic.convert(value, operand.getType(), cast.getType());
  }
}

Value ExpressionEvaluator::evaluateLiteral(const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  if (const auto* real = dyn_cast<clang::FloatingLiteral>(&expression))
    return Value::real(Term::real(real->getValueAsApproximateDouble()));
  if (llvm::isa<clang::CXXNullPtrLiteralExpr>(expression)) return Value::pointer(kNullObject);
  if (llvm::isa<clang::CXXScalarValueInitExpr, clang::ImplicitValueInitExpr>(expression))
    return arithmetic.zeroOf(type);
  clang::Expr::EvalResult folded;
  if (!expression.isPRValue() || !type->isIntegralOrEnumerationType() || expression.isValueDependent() ||
      context.getIntWidth(type) > 64 || !expression.EvaluateAsInt(folded, contextOf(expression)))
    return {};
  const Term value =
      Term::constant(folded.Val.getInt().extOrTrunc(64).getZExtValue(), context.getIntWidth(type));
  const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression);
  if (!size || size->getKind() != clang::UETT_SizeOf) return Value::integer(value);
  const bool measuresPointer =
      !size->isArgumentType() && size->getTypeOfArgument()->isPointerType() &&
      llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(size->getArgumentExpr()->IgnoreParens());
  return Value::integer(value.named(std::string(measuresPointer ? kSizeOfPointerName : kSizeOfName)));
}

Value ExpressionEvaluator::evaluateUnary(const clang::UnaryOperator& operation) {
  const clang::Expr& operand = *operation.getSubExpr();
  const clang::QualType type = operand.getType();
  Value value = evaluate(&operand);
  const auto literal = [&](int64_t number) { return Value::integer(Term::constant(number, 32)); };
  if (operation.isIncrementDecrementOp()) {
    Value old = memory.read(value, operand);
    const clang::BinaryOperatorKind kind = operation.isIncrementOp() ? clang::BO_Add : clang::BO_Sub;
    memory.write(value, arithmetic.combine(kind, old, type, literal(1), context.IntTy), operand);
    return operation.isPrefix() ? value : old;
  }
  switch (operation.getOpcode()) {
  case clang::UO_Minus: return arithmetic.combine(clang::BO_Sub, arithmetic.zeroOf(type), type, value, type);
  case clang::UO_Not: return arithmetic.combine(clang::BO_Xor, value, type, literal(-1), context.IntTy);
  case clang::UO_LNot: return Value::integer(~arithmetic.truthOf(value));
  default: return value;
  }
}

Value ExpressionEvaluator::evaluateBinary(const clang::BinaryOperator& operation) {
  const clang::Expr& left = *operation.getLHS();
  const clang::Expr& right = *operation.getRHS();
  if (operation.isLogicalOp()) {
    const bool isAnd = operation.getOpcode() == clang::BO_LAnd;
    const Term first = test(&left);
    Term second = Term::boolean(isAnd);
    path.branch(
        isAnd ? first : ~first,
        [&] {
          second = test(&right);
          return Value{};
        },
        [] { return Value{}; });
    return Value::integer(isAnd ? first & second : first | second);
  }
  if (!operation.isAssignmentOp()) {
    const Value first = evaluate(&left);
    Value second = evaluate(&right);
    if (operation.isPtrMemOp()) {
      parts.escapes.escapeOperand(first, left, operation);
      return {};
    }
    if (operation.isCommaOp()) return second;
    Value result = arithmetic.combine(operation.getOpcode(), first, left.getType(), second, right.getType());
    if (operation.getOpcode() == clang::BO_Mul && result.isInteger())
      environment.onProduct(result.term, operation);
    return result;
  }

  Value value = evaluate(&right);
  Value address = evaluate(&left);
  if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
    const clang::QualType working = compound->getComputationLHSType();
    value = arithmetic.combine(clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode()),
                               arithmetic.convert(memory.read(address, left), left.getType(), working),
                               working, value, right.getType());
    value = arithmetic.convert(value, compound->getComputationResultType(), left.getType());
  }
  memory.write(address, value, left);
  return address;
}

/// Expressions that stand for another one.
Value ExpressionEvaluator::evaluateWrapper(const clang::Expr& expression) {
  if (const auto* parentheses = dyn_cast<clang::ParenExpr>(&expression))
    return evaluate(parentheses->getSubExpr());
  if (const auto* full = dyn_cast<clang::FullExpr>(&expression)) return evaluate(full->getSubExpr());
  if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(&expression))
    return evaluate(bound->getSubExpr());
  if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&expression))
    return evaluate(argument->getExpr());
  if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(&expression))
    return evaluate(member->getExpr());
  if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&expression))
    return evaluate(parameter->getReplacement());
  if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&expression))
    return evaluate(rewritten->getSemanticForm());
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(&expression))
    return evaluate(opaque->getSourceExpr());
  if (const auto* block = dyn_cast<clang::StmtExpr>(&expression)) {
    const clang::CompoundStmt& body = *block->getSubStmt();
    const auto* last = llvm::dyn_cast_or_null<clang::Expr>(body.body_back());
    for (const clang::Stmt* statement : body.body())
      if (statement != last) parts.statements.execute(statement);
    return evaluate(last);
  }
  if (const auto* atomic = dyn_cast<clang::AtomicExpr>(&expression))
    for (const clang::Expr* operand : llvm::ArrayRef(atomic->getSubExprs(), atomic->getNumSubExprs()))
      parts.escapes.escapeOperand(evaluate(operand), *operand, expression);
  if (isStrict && path.isRunning() && expression.HasSideEffects(contextOf(expression)))
    parts.escapes.passOver(expression);
  if (llvm::isa<clang::CXXThrowExpr>(expression)) path.end();
  return evaluateLiteral(expression);
}

// An unknown `CHECK(n % 4 == 0)` is believed; nothing else is made of code that did not compile.
Value ExpressionEvaluator::evaluateBroken(const clang::Expr& expression) {
  path.markUncertain();
  for (const clang::Stmt* child : expression.children()) {
    const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child);
    const Value value = evaluate(operand);
    if (!operand || operand->getType().isNull()) continue;
    const auto* comparison = dyn_cast<clang::BinaryOperator>(operand->IgnoreParenImpCasts());
    if (!isStrict && comparison && (comparison->isComparisonOp() || comparison->isLogicalOp()) &&
        value.isInteger())
      path.state().assume(value.term.isNonZero());
    else if (llvm::isa<clang::RecoveryExpr>(expression))
      parts.escapes.escapeOperand(value, *operand, expression);
  }
  environment.onUnfollowedCall({.site = expression});
  return {};
}

Value ExpressionEvaluator::evaluate(const clang::Expr* expression) {
  if (!expression || !path.enter(*expression)) return {};
  const clang::QualType type = expression->getType();
  if (type.isNull()) return {};
  Value value;
  if (llvm::isa<clang::RecoveryExpr>(expression) || expression->isTypeDependent()) {
    value = evaluateBroken(*expression);
  } else if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) {
    value = evaluateCast(*cast);
  } else if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression);
             reference && !reference->isPRValue()) {
    value = parts.variables.addressOf(*reference->getDecl());
  } else if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
    value = evaluateMember(*member);
  } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
    const Value base = evaluate(element->getBase());
    value = arithmetic.combine(clang::BO_Add, base, element->getBase()->getType(),
                               evaluate(element->getIdx()), element->getIdx()->getType());
  } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
    value = evaluateUnary(*unary);
  } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
    value = evaluateBinary(*binary);
  } else if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
    value = evaluateChoice(*choice, type.isConstQualified());
  } else if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
    value = parts.calls.evaluate(*call);
  } else if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expression)) {
    value = memory.newVariable("", type);
    parts.objects.initialize(value, type, temporary->getSubExpr());
  } else if (llvm::isa<clang::CXXConstructExpr, clang::InitListExpr>(expression) && expression->isPRValue()) {
    const Value scratch = memory.newVariable("", type);
    parts.objects.initialize(scratch, type, expression);
    value = memory.load(scratch, type, "");
    memory.release(scratch);
  } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(expression)) {
    value = parts.objects.evaluateLambda(*lambda);
  } else if (const auto* allocation = dyn_cast<clang::CXXNewExpr>(expression)) {
    value = parts.objects.evaluateNew(*allocation);
  } else if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(expression)) {
    value = parts.objects.evaluateList(*list);
  } else if (llvm::isa<clang::CXXThisExpr>(expression)) {
    value = stack.top().self;
  } else {
    value = evaluateWrapper(*expression);
  }
  const bool needsValue = expression->isPRValue() && !type->isRealFloatingType();
  return value.kind == Value::Kind::Unknown && needsValue && path.isRunning() ? memory.unknown(*expression)
                                                                              : value;
}

} // namespace cudalint
