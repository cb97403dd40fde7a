#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// Like a guard that restores or publishes a count as its scope ends.
bool maySetNumberOnExit(const clang::CXXRecordDecl& record) {
  return record.getDestructor()->isUserProvided() &&
         llvm::any_of(record.fields(), [](const clang::FieldDecl* field) {
           const clang::QualType target = field->getType()->getPointeeType();
           return !target.isNull() && target->isIntegerType() && !target->isCharType() &&
                  !target.isConstQualified();
         });
}

} // namespace

Value VariableBinder::initialValueOf(const clang::VarDecl& variable, const clang::Expr& initializer) {
  const clang::QualType type = variable.getType();
  Value value = parts.expressions.evaluate(&initializer);
  // The compiler knows constants whose making was not followed, such as the parts of a constexpr tuple.
  clang::Expr::EvalResult folded;
  if (!value.term.value() && type->isIntegralOrEnumerationType() && context.getIntWidth(type) <= 64 &&
      !initializer.isValueDependent() && initializer.EvaluateAsInt(folded, contextOf(initializer)))
    value = Value::integer(
        Term::constant(folded.Val.getInt().extOrTrunc(64).getZExtValue(), context.getIntWidth(type)));
  return memory.labelled(value, variable.getNameAsString());
}

void VariableBinder::guard(const clang::VarDecl& variable, const Value& address) {
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  // The compiler builds a variable that is returned in its caller's place.
  if (record && record->hasDefinition() && record->getDestructor() && !variable.isNRVOVariable() &&
      (environment.matters(*record->getDestructor()) || maySetNumberOnExit(*record) ||
       (isStrict && record->getDestructor()->isUserProvided() && units.isUserCode(*record))))
    stack.top().guards.emplace_back(&variable, address);
}

void VariableBinder::declare(const clang::VarDecl& variable) {
  if (isStrict && variable.isStaticLocal() && variable.getInit() && !variable.hasConstantInitialization())
    parts.escapes.passOver(*variable.getInit());
  if (!variable.hasLocalStorage()) return;
  const std::string name = variable.getNameAsString();
  const clang::QualType type = variable.getType();
  if (type->isReferenceType()) {
    const Value referent = parts.expressions.evaluate(variable.getInit());
    stack.top().variables[&variable] = referent;
    return;
  }
  const Value address = memory.newVariable(name, type, units.positionOf(variable));
  stack.top().variables[&variable] = address;
  guard(variable, address);
  if (!variable.getInit()) return;
  if (variable.isInvalidDecl())
    parts.expressions.evaluate(variable.getInit());
  else if (type->isScalarType())
    memory.store(address, initialValueOf(variable, *variable.getInit()), type);
  else
    parts.objects.initialize(address, type, variable.getInit());
}

void VariableBinder::destroyGuards(size_t kept) {
  while (stack.top().guards.size() > kept && path.state().isLive) {
    const auto [variable, address] = stack.top().guards.back();
    stack.top().guards.pop_back();
    const clang::CXXDestructorDecl& destructor = *variable->getType()->getAsCXXRecordDecl()->getDestructor();
    if (parts.calls.shouldFollow(destructor))
      parts.calls.invoke(*units.definitionOf(destructor), units.positionOf(*variable), address, {});
    else if (isStrict)
      store.forgetShared(path.state());
  }
}

Value VariableBinder::addressOfGlobal(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const std::string name = variable.getNameAsString();
  const auto [known, isNew] = globals_.try_emplace(variable.getCanonicalDecl());
  if (isNew) {
    known->second = memory.newVariable(name, type, units.positionOf(variable));
    Object& object = store[known->second.object];
    object.variable = &variable;
    object.isLocalPointer = false;
    // It was initialised before any call, however late it is first named.
    object.writtenAfter = 0;
    object.buffer.isGlobalVariable = true;
    object.isExternal = !type.isConstant(context);
    object.isFixed = isStrict && environment.isFixed(variable);
    environment.describe(variable, object);
  }
  Value address = known->second;
  const clang::Expr* initializer = variable.getAnyInitializer();
  // Each path initialises it when it first needs it, unless other entry points may have changed it by then.
  const bool holdsInitialValue =
      isStrict ? store[address.object].isFixed && variable.hasConstantInitialization()
               : type.isConstant(context) || (stack.frames.front().function->isMain() &&
                                              store[address.object].buffer.kind == BufferKind::Host);
  if (!initializer || variable.isInvalidDecl() || !holdsInitialValue ||
      path.state().objects.find(address.object))
    return address;
  store[address.object].isExternal = false;
  path.state().objects.slotOf(address.object) = std::make_shared<Contents>();
  if (!type->isScalarType()) {
    parts.objects.initialize(address, type, initializer);
    return address;
  }
  memory.store(address, initialValueOf(variable, *initializer), type);
  return address;
}

void VariableBinder::bindCopies(const clang::CXXRecordDecl& lambda, const Value& closure) {
  if (!closure.isAddress() || lambda.isInvalidDecl()) return;
  for (const auto [capture, field] : llvm::zip(lambda.captures(), lambda.fields())) {
    const Value place = closure.advanced(byteOffsetOf(*field));
    if (capture.getCaptureKind() == clang::LCK_ByCopy && (isStrict || field->getType()->isScalarType()))
      stack.top().copies[capture.getCapturedVar()] = place;
    if (isStrict && capture.capturesThis())
      stack.top().self = field->getType()->isPointerType() ? memory.loadPointer(place) : place;
  }
}

// A lambda runs while the function that made it does, so its other captures are in the frames below it.
Value VariableBinder::addressOf(const clang::ValueDecl& declaration) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) return Value::function(*function);
  if (const auto* binding = dyn_cast<clang::BindingDecl>(&declaration)) {
    if (const clang::VarDecl* holder = binding->getHoldingVar();
        holder && !stack.top().variables.contains(holder))
      declare(*holder);
    return parts.expressions.evaluate(binding->getBinding());
  }
  for (const HostFrame& each : llvm::reverse(stack.frames))
    for (const auto* bound : {&each.variables, &each.copies})
      if (const auto found = bound->find(&declaration); found != bound->end()) return found->second;
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  return variable && !variable->getType()->isReferenceType() ? addressOfGlobal(units.identityOf(*variable))
                                                             : Value{};
}

} // namespace cudalint
