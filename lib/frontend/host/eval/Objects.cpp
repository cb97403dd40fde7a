#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"

#include <llvm/Support/SaveAndRestore.h>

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

void ObjectBuilder::initialize(const Value& address, clang::QualType type, const clang::Expr* initializer) {
  if (!initializer) return;
  if (!path.isRunning()) return path.passOver(*initializer);
  const clang::Expr* core = withoutWrappers(initializer);
  const bool isBuiltHere = !type->isReferenceType() && !core->isTypeDependent();
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(core); construction && isBuiltHere)
    construct(address, *construction);
  else if (const auto* list = dyn_cast<clang::InitListExpr>(core); list && isBuiltHere)
    initializeFromList(address, type, *list);
  else
    memory.store(address, parts.expressions.evaluate(initializer),
                 type->isReferenceType() ? context.VoidPtrTy : type);
}

void ObjectBuilder::initializeFromList(const Value& address, clang::QualType type,
                                       const clang::InitListExpr& list) {
  llvm::ArrayRef<const clang::Expr*> pending(list.getInits(),
                                             std::min(list.getNumInits(), kMostListElements));
  const auto initializeNext = [&](unsigned offset, clang::QualType part) {
    if (pending.empty()) return;
    // A member's own initialiser may name the members before it.
    const llvm::SaveAndRestore self(
        stack.top().self, llvm::isa<clang::CXXDefaultInitExpr>(pending.front()) ? address : stack.top().self);
    initialize(address.advanced(offset), part, pending.consume_front());
  };
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (const clang::ArrayType* array = context.getAsArrayType(type)) {
    const unsigned stride = byteSizeOf(array->getElementType(), context);
    for (unsigned offset = 0; !pending.empty(); offset += stride)
      initializeNext(offset, array->getElementType());
  } else if (!record || (list.isSemanticForm() && list.isTransparent())) {
    if (pending.empty()) memory.store(address, arithmetic.zeroOf(type), type);
    initializeNext(0, type);
  } else if (record->hasDefinition()) {
    for (const clang::CXXBaseSpecifier& base : record->bases())
      initializeNext(byteOffsetOfBase(type, base.getType()), base.getType());
    for (const clang::FieldDecl* field : record->fields())
      if (!field->isUnnamedBitField() && (!record->isUnion() || field == list.getInitializedFieldInUnion()))
        initializeNext(byteOffsetOf(*field), field->getType());
  }
}

void ObjectBuilder::construct(const Value& address, const clang::CXXConstructExpr& construction) {
  const clang::CXXConstructorDecl& constructor = *construction.getConstructor();
  const clang::QualType type = construction.getType();
  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* argument : construction.arguments())
    arguments.push_back(parts.expressions.evaluate(argument));
  if (!path.isRunning()) return path.passOver(construction);
  if (type->isArrayType())
    return isStrict && !constructor.isTrivial() ? parts.escapes.passOver(construction) : void();
  if (construction.requiresZeroInitialization()) memory.store(address, arithmetic.zeroOf(type), type);
  parts.calls.dispatch(
      {&constructor, construction, address, arguments, {construction.getArgs(), construction.getNumArgs()}});
}

void ObjectBuilder::runInitializers(const clang::CXXConstructorDecl& constructor) {
  const clang::QualType own = constructor.getFunctionObjectParameterType();
  for (const clang::CXXCtorInitializer* each : constructor.inits()) {
    if (const clang::FieldDecl* field = each->getAnyMember()) {
      const clang::ValueDecl& member = each->isIndirectMemberInitializer()
                                           ? *each->getIndirectMember()
                                           : static_cast<const clang::ValueDecl&>(*field);
      initialize(stack.top().self.advanced(byteOffsetOf(member)), field->getType(), each->getInit());
    } else {
      const clang::QualType base = each->isBaseInitializer() ? clang::QualType(each->getBaseClass(), 0) : own;
      initialize(stack.top().self.advanced(byteOffsetOfBase(own, base)), base, each->getInit());
    }
  }
}

// The captures are copied into the closure for the sake of kernels that receive it.
Value ObjectBuilder::evaluateLambda(const clang::LambdaExpr& lambda) {
  const Value closure = memory.newVariable("", lambda.getType());
  for (const auto [capture, field, initializer] :
       llvm::zip(lambda.captures(), lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    const Value address = closure.advanced(byteOffsetOf(*field));
    initialize(address, field->getType(), initializer);
    if (lambda.isInitCapture(&capture))
      stack.top().variables[capture.getCapturedVar()] =
          field->getType()->isReferenceType() ? memory.load(address, field->getType(), "") : address;
  }
  return memory.load(closure, lambda.getType(), "");
}

Value ObjectBuilder::evaluateNew(const clang::CXXNewExpr& allocation) {
  if (allocation.getNumPlacementArgs() > 0) {
    environment.onWrite({}, {}, allocation);
    if (isStrict) parts.escapes.passOver(allocation);
    return {};
  }
  const clang::QualType type = allocation.getAllocatedType();
  Value bytes = Value::integer(Term::constant(byteSizeOf(type, context), 64));
  if (const std::optional<const clang::Expr*> count = allocation.getArraySize()) {
    const Value elements =
        arithmetic.convert(parts.expressions.evaluate(*count), (*count)->getType(), context.getSizeType());
    bytes = arithmetic.combine(clang::BO_Mul, elements, context.getSizeType(), bytes, context.getSizeType());
  }
  // A class with its own operator new usually has it to allocate managed memory.
  const clang::FunctionDecl* allocator = allocation.getOperatorNew();
  const bool isPlain = allocator && !units.isUserCode(*allocator);
  Value address = memory.allocate(isPlain ? BufferKind::Host : BufferKind::Unknown, bytes, allocation);
  if (!allocation.isArray()) initialize(address, type, allocation.getInitializer());
  return address;
}

// Like the compiler, this takes the class to be a pointer and a length.
Value ObjectBuilder::evaluateList(const clang::CXXStdInitializerListExpr& list) {
  const clang::ConstantArrayType* array = context.getAsConstantArrayType(list.getSubExpr()->getType());
  const std::vector<ScalarMember> fields = scalarsOf(list.getType(), context);
  if (!array || fields.size() != 2 || !fields[1].type->isIntegerType()) return {};
  const Term length = Term::constant(array->getZExtSize(), context.getIntWidth(fields[1].type));
  return {.kind = Value::Kind::Aggregate,
          .members = {{fields[0].offset, parts.expressions.evaluate(list.getSubExpr())},
                      {fields[1].offset, Value::integer(length)}}};
}

} // namespace cudalint
