#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr unsigned kMostListElements = 64;

/// Looks through what does not change where a prvalue is built.
const clang::Expr* withoutWrappers(const clang::Expr* expression) {
  while (true) {
    expression = expression->IgnoreParens();
    const auto* cast = dyn_cast<clang::CastExpr>(expression);
    if (const auto* full = dyn_cast<clang::FullExpr>(expression))
      expression = full->getSubExpr();
    else if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(expression))
      expression = bound->getSubExpr();
    else if (cast && cast->getSubExpr()->isPRValue() &&
             (cast->getCastKind() == clang::CK_ConstructorConversion ||
              cast->getCastKind() == clang::CK_NoOp))
      expression = cast->getSubExpr();
    else
      return expression;
  }
}

} // namespace

Value Interpreter::newVariable(const std::string& name, clang::QualType type, const Position& position) {
  const unsigned bytes = byteSizeOf(type, context_);
  return store_.create(
      {.buffer = {name, BufferKind::Host, bytes != 0 ? Term::constant(bytes, 64) : Term(), position},
       .isHeap = type->isArrayType()});
}

Value Interpreter::temporaryHolding(const Value& value, clang::QualType type) {
  Value address = newVariable("", type);
  store_.store(state_, address, value, type);
  return address;
}

Value Interpreter::allocate(BufferKind kind, const Value& bytes, const clang::Expr& site) {
  // A helper's own line would be the same for all the buffers that it allocates.
  const bool isInHelper = frames_.size() > 1 && frame().function->getReturnType()->isPointerType();
  return store_.create(
      {.buffer = {.kind = kind,
                  .bytes = bytes.isInteger() ? bytes.term.resized(64, false) : Term(),
                  .allocatedAt = isInHelper ? frame().callSite : unit_.positionOf(site.getBeginLoc())},
       .isHeap = true});
}

/// The first variable to hold a number or a buffer gives it its name.
Value Interpreter::labelled(Value value, const std::string& name) {
  if (name.empty()) return value;
  if (value.isAddress() && store_[value.object].buffer.name.empty()) store_[value.object].buffer.name = name;
  if (!value.isInteger()) return value;
  const Term core = value.term.core();
  if (core.op() == TermOp::Symbol) {
    std::string& symbolName = program_.model.symbols[core.symbolId()].name;
    if (symbolName.empty() ||
        (symbolName.back() == ')' && variableNameOf(value.term, program_.model.symbols) == symbolName))
      symbolName = name;
  }
  value.term = value.term.named(name);
  return value;
}

Value Interpreter::zeroOf(clang::QualType type) {
  if (type->isIntegralOrEnumerationType())
    return context_.getIntWidth(type) > 64 ? Value{}
                                           : Value::integer(Term::constant(0, context_.getIntWidth(type)));
  if (type->isRealFloatingType()) return Value::real(Term::real(0));
  if (type->isScalarType() || type->isReferenceType()) return Value::pointer(kNullObject);
  Value aggregate{.kind = Value::Kind::Aggregate};
  for (const ScalarMember& scalar : scalarsOf(type, context_))
    aggregate.members.push_back({scalar.offset, zeroOf(scalar.type)});
  return aggregate;
}

void Interpreter::initialize(const Value& address, clang::QualType type, const clang::Expr* initializer) {
  if (!initializer || !isRunning()) return;
  const clang::Expr* core = withoutWrappers(initializer);
  const bool isBuiltHere = !type->isReferenceType() && !core->isTypeDependent();
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(core); construction && isBuiltHere)
    construct(address, *construction);
  else if (const auto* list = dyn_cast<clang::InitListExpr>(core); list && isBuiltHere)
    initializeFromList(address, type, *list);
  else
    store_.store(state_, address, evaluate(initializer), type->isReferenceType() ? context_.VoidPtrTy : type);
}

void Interpreter::initializeFromList(const Value& address, clang::QualType type,
                                     const clang::InitListExpr& list) {
  llvm::ArrayRef<const clang::Expr*> pending(list.getInits(),
                                             std::min(list.getNumInits(), kMostListElements));
  const auto initializeNext = [&](unsigned offset, clang::QualType part) {
    if (!pending.empty()) initialize(address.advanced(offset), part, pending.consume_front());
  };
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    const unsigned stride = byteSizeOf(array->getElementType(), context_);
    for (unsigned offset = 0; !pending.empty(); offset += stride)
      initializeNext(offset, array->getElementType());
  } else if (!record || (list.isSemanticForm() && list.isTransparent())) {
    if (pending.empty()) store_.store(state_, address, zeroOf(type), type);
    initializeNext(0, type);
  } else if (record->hasDefinition()) {
    for (const clang::CXXBaseSpecifier& base : record->bases())
      initializeNext(byteOffsetOfBase(type, base.getType(), context_), base.getType());
    for (const clang::FieldDecl* field : record->fields())
      if (!field->isUnnamedBitField() && (!record->isUnion() || field == list.getInitializedFieldInUnion()))
        initializeNext(byteOffsetOf(*field, context_), field->getType());
  }
}

void Interpreter::construct(const Value& address, const clang::CXXConstructExpr& construction) {
  const clang::CXXConstructorDecl& constructor = *construction.getConstructor();
  const clang::QualType type = construction.getType();
  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* argument : construction.arguments())
    arguments.push_back(evaluate(argument));
  if (type->isArrayType() || !isRunning()) return;
  if (isVector(constructor.getParent())) return constructVector(address, construction, arguments);
  if (construction.requiresZeroInitialization()) store_.store(state_, address, zeroOf(type), type);
  if (constructor.isCopyOrMoveConstructor() && (constructor.isTrivial() || !shouldFollow(constructor)))
    store_.store(state_, address, read(arguments[0], *construction.getArg(0)), type);
  else if (!constructor.isTrivial())
    dispatch(constructor, construction, address, arguments);
}

void Interpreter::runInitializers(const clang::CXXConstructorDecl& constructor) {
  const clang::QualType own = constructor.getFunctionObjectParameterType();
  for (const clang::CXXCtorInitializer* each : constructor.inits()) {
    if (const clang::FieldDecl* field = each->getAnyMember()) {
      const clang::ValueDecl& member = each->isIndirectMemberInitializer()
                                           ? *each->getIndirectMember()
                                           : static_cast<const clang::ValueDecl&>(*field);
      initialize(frame().self.advanced(byteOffsetOf(member, context_)), field->getType(), each->getInit());
    } else {
      const clang::QualType base = each->isBaseInitializer() ? clang::QualType(each->getBaseClass(), 0) : own;
      initialize(frame().self.advanced(byteOffsetOfBase(own, base, context_)), base, each->getInit());
    }
  }
}

// The captures are copied into the closure for the sake of kernels that receive it.
Value Interpreter::evaluateLambda(const clang::LambdaExpr& lambda) {
  const Value closure = newVariable("", lambda.getType());
  for (const auto [capture, field, initializer] :
       llvm::zip(lambda.captures(), lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    const Value address = closure.advanced(byteOffsetOf(*field, context_));
    initialize(address, field->getType(), initializer);
    if (lambda.isInitCapture(&capture))
      frame().variables[capture.getCapturedVar()] =
          field->getType()->isReferenceType() ? store_.load(state_, address, field->getType(), "") : address;
  }
  return store_.load(state_, closure, lambda.getType(), "");
}

Value Interpreter::evaluateNew(const clang::CXXNewExpr& allocation) {
  if (allocation.getNumPlacementArgs() > 0) return {};
  const clang::QualType type = allocation.getAllocatedType();
  Value bytes = Value::integer(Term::constant(byteSizeOf(type, context_), 64));
  if (const std::optional<const clang::Expr*> count = allocation.getArraySize()) {
    const Value elements = convert(evaluate(*count), (*count)->getType(), context_.getSizeType());
    bytes = combine(clang::BO_Mul, elements, context_.getSizeType(), bytes, context_.getSizeType());
  }
  // A class with its own operator new usually has it to allocate managed memory.
  const clang::FunctionDecl* allocator = allocation.getOperatorNew();
  const bool isPlain = allocator && !unit_.isUserCode(allocator->getLocation());
  Value address = allocate(isPlain ? BufferKind::Host : BufferKind::Unknown, bytes, allocation);
  if (!allocation.isArray()) initialize(address, type, allocation.getInitializer());
  return address;
}

} // namespace cudalint
