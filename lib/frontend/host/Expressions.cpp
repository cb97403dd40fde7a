#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"
#include "frontend/index/Spelling.h"

#include <clang/AST/Attr.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

BufferKind kindOfGlobal(const clang::VarDecl& variable) {
  for (const auto* annotation : variable.specific_attrs<clang::AnnotateAttr>())
    if (annotation->getAnnotation() == "cudalint_managed") return BufferKind::Managed;
  const auto* constant = variable.getAttr<clang::CUDAConstantAttr>();
  const bool isOnDevice = variable.hasAttr<clang::CUDADeviceAttr>() || (constant && !constant->isImplicit());
  return isOnDevice ? BufferKind::Device : BufferKind::Host;
}

} // namespace

Value Interpreter::unknown(const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  if (type.isNull() || type->isVoidType() || type->isDependentType()) return {};
  return store_.unknown(expression.isGLValue() ? context_.VoidPtrTy : type, briefTextOf(expression, unit_));
}

Term Interpreter::test(const clang::Expr* condition) { return truthOf(evaluate(condition)); }

Value Interpreter::read(const Value& address, const clang::Expr& place) {
  // A volatile read is meant to see what the GPU is still writing.
  if (!place.getType().isVolatileQualified()) recordHostAccess(EventKind::HostRead, address, place);
  const bool isVariable = llvm::isa<clang::DeclRefExpr>(place) && address.isAddress();
  return store_.load(state_, address, place.getType(),
                     isVariable ? store_[address.object].buffer.name : briefTextOf(place, unit_));
}

void Interpreter::write(const Value& address, const Value& value, const clang::Expr& place) {
  recordHostAccess(EventKind::HostWrite, address, place);
  const bool hasName = llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(place.IgnoreParens());
  store_.store(state_, address, hasName ? labelled(value, briefTextOf(place, unit_)) : value,
               place.getType());
}

Value Interpreter::addressOfGlobal(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const std::string name = variable.getNameAsString();
  const auto [known, isNew] = globals_.try_emplace(variable.getCanonicalDecl());
  if (isNew) {
    known->second = newVariable(name, type, unit_.positionOf(variable.getLocation()));
    Object& object = store_[known->second.object];
    object.buffer.kind = kindOfGlobal(variable);
    object.buffer.isGlobalVariable = true;
    // A function for both sides may read device variables under __CUDA_ARCH__, which this parse defines.
    object.isHeap = object.buffer.kind == BufferKind::Managed;
    object.isExternal = !type.isConstant(context_);
  }
  Value address = known->second;
  const clang::Expr* initializer = variable.getAnyInitializer();
  // Each path initialises it when it first needs it, unless other entry points may have changed it by then.
  const bool holdsInitialValue =
      type.isConstant(context_) || (startsAtMain_ && store_[address.object].buffer.kind == BufferKind::Host);
  if (!initializer || variable.isInvalidDecl() || !holdsInitialValue ||
      state_.objects.contains(address.object))
    return address;
  store_[address.object].isExternal = false;
  state_.objects[address.object] = std::make_shared<Contents>();
  if (!type->isScalarType()) {
    initialize(address, type, initializer);
    return address;
  }
  Value value = evaluate(initializer);
  clang::Expr::EvalResult folded;
  if (!value.term.value() && !initializer->isValueDependent() && initializer->EvaluateAsInt(folded, context_))
    value = Value::integer(
        Term::constant(folded.Val.getInt().extOrTrunc(64).getZExtValue(), context_.getIntWidth(type)));
  store_.store(state_, address, labelled(value, name), type);
  return address;
}

// A lambda runs while the function that made it does, so its captures are looked up in the frames below it.
Value Interpreter::addressOf(const clang::ValueDecl& declaration) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) return Value::function(*function);
  if (const auto* binding = dyn_cast<clang::BindingDecl>(&declaration)) {
    if (const clang::VarDecl* holder = binding->getHoldingVar();
        holder && !frame().variables.contains(holder))
      declare(*holder);
    return evaluate(binding->getBinding());
  }
  for (const Frame& each : llvm::reverse(frames_))
    if (const auto found = each.variables.find(&declaration); found != each.variables.end())
      return found->second;
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  return variable && !variable->getType()->isReferenceType() ? addressOfGlobal(*variable) : Value{};
}

Value Interpreter::evaluateMember(const clang::MemberExpr& member) {
  const Value base = evaluate(member.getBase());
  const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (!field) return addressOf(*member.getMemberDecl());
  if (field->isBitField()) return {};
  const unsigned offset = byteOffsetOf(*field, context_);
  if (base.kind == Value::Kind::Aggregate) return base.memberAt(offset);
  if (!field->getType()->isReferenceType()) return base.advanced(offset);
  return store_.load(state_, base.advanced(offset), field->getType(), field->getNameAsString());
}

Value Interpreter::evaluateCast(const clang::CastExpr& cast) {
  const clang::Expr& operand = *cast.getSubExpr();
  Value value = evaluate(&operand);
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue: return read(value, operand);
  case clang::CK_NullToPointer: return Value::pointer(kNullObject);
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase: {
    clang::QualType derived =
        operand.getType()->isPointerType() ? operand.getType()->getPointeeType() : operand.getType();
    for (const clang::CXXBaseSpecifier* base : cast.path())
      value = value.advanced(
          byteOffsetOfBase(std::exchange(derived, base->getType()), base->getType(), context_));
    return value;
  }
  case clang::CK_IntegralToPointer:
  case clang::CK_PointerToIntegral: return {};
  default: return cast.isGLValue() ? value : convert(value, operand.getType(), cast.getType());
  }
}

Value Interpreter::evaluateLiteral(const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  if (const auto* real = dyn_cast<clang::FloatingLiteral>(&expression))
    return Value::real(Term::real(real->getValueAsApproximateDouble()));
  if (llvm::isa<clang::CXXNullPtrLiteralExpr>(expression)) return Value::pointer(kNullObject);
  if (llvm::isa<clang::CXXScalarValueInitExpr, clang::ImplicitValueInitExpr>(expression)) return zeroOf(type);
  clang::Expr::EvalResult folded;
  if (!expression.isPRValue() || !type->isIntegralOrEnumerationType() || expression.isValueDependent() ||
      context_.getIntWidth(type) > 64 || !expression.EvaluateAsInt(folded, context_))
    return {};
  const Term value =
      Term::constant(folded.Val.getInt().extOrTrunc(64).getZExtValue(), context_.getIntWidth(type));
  const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression);
  if (!size || size->getKind() != clang::UETT_SizeOf) return Value::integer(value);
  const bool measuresPointer =
      !size->isArgumentType() && size->getTypeOfArgument()->isPointerType() &&
      llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(size->getArgumentExpr()->IgnoreParens());
  return Value::integer(value.named(std::string(measuresPointer ? kSizeOfPointerName : kSizeOfName)));
}

/// Expressions that stand for another one.
Value Interpreter::evaluateWrapper(const clang::Expr& expression) {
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
      if (statement != last) execute(statement);
    return evaluate(last);
  }
  if (llvm::isa<clang::CXXThrowExpr>(expression)) state_.isLive = false;
  return evaluateLiteral(expression);
}

// An unknown `CHECK(n % 4 == 0)` is believed; nothing else is made of code that did not compile.
Value Interpreter::evaluateBroken(const clang::Expr& expression) {
  trace_.isUncertain = true;
  for (const clang::Stmt* child : expression.children()) {
    const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child);
    const Value value = evaluate(operand);
    if (!operand || operand->getType().isNull()) continue;
    const auto* comparison = dyn_cast<clang::BinaryOperator>(operand->IgnoreParenImpCasts());
    if (comparison && (comparison->isComparisonOp() || comparison->isLogicalOp()) && value.isInteger())
      state_.assume(value.term.isNonZero());
    else if (llvm::isa<clang::RecoveryExpr>(expression))
      escape(value,
             operand->isGLValue() ? context_.getLValueReferenceType(operand->getType()) : operand->getType(),
             expression, SymbolOrigin::Opaque);
  }
  record(EventKind::UnknownCall, expression);
  return {};
}

Value Interpreter::evaluate(const clang::Expr* expression) {
  if (!expression || !isRunning()) return {};
  ++steps_;
  const clang::QualType type = expression->getType();
  if (type.isNull()) return {};
  Value value;
  if (llvm::isa<clang::RecoveryExpr>(expression) || expression->isTypeDependent()) {
    value = evaluateBroken(*expression);
  } else if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) {
    value = evaluateCast(*cast);
  } else if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression);
             reference && !reference->isPRValue()) {
    value = addressOf(*reference->getDecl());
  } else if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
    value = evaluateMember(*member);
  } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
    const Value base = evaluate(element->getBase());
    value = combine(clang::BO_Add, base, element->getBase()->getType(), evaluate(element->getIdx()),
                    element->getIdx()->getType());
  } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
    value = evaluateUnary(*unary);
  } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
    value = evaluateBinary(*binary);
  } else if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expression)) {
    // `a < b ? a : b` yields an address; two variables cannot be merged, but their values can.
    const bool copies = choice->isGLValue() && type->isScalarType();
    const auto arm = [&](const clang::Expr* each) {
      return copies ? read(evaluate(each), *each) : evaluate(each);
    };
    value = branch(
        test(choice->getCond()), [&] { return arm(choice->getTrueExpr()); },
        [&] { return arm(choice->getFalseExpr()); });
    if (copies) value = temporaryHolding(value, type);
  } else if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
    value = evaluateCall(*call);
  } else if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expression)) {
    value = newVariable("", type);
    initialize(value, type, temporary->getSubExpr());
  } else if (llvm::isa<clang::CXXConstructExpr, clang::InitListExpr>(expression) && expression->isPRValue()) {
    const Value scratch = newVariable("", type);
    initialize(scratch, type, expression);
    value = store_.load(state_, scratch, type, "");
    state_.objects.erase(scratch.object);
  } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(expression)) {
    value = evaluateLambda(*lambda);
  } else if (const auto* allocation = dyn_cast<clang::CXXNewExpr>(expression)) {
    value = evaluateNew(*allocation);
  } else if (llvm::isa<clang::CXXThisExpr>(expression)) {
    value = frame().self;
  } else {
    value = evaluateWrapper(*expression);
  }
  const bool needsValue = expression->isPRValue() && !type->isRealFloatingType();
  return value.kind == Value::Kind::Unknown && needsValue && isRunning() ? unknown(*expression) : value;
}

} // namespace cudalint
