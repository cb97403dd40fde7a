#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/eval/Mentions.h"
#include "frontend/host/eval/OuterWrites.h"

namespace cudalint {

unsigned EscapeHandler::forget(llvm::ArrayRef<const clang::Expr*> places) {
  unsigned forgotten = 0;
  for (const clang::Expr* place : places)
    forgotten += store.forgetIntegers(path.state(), parts.expressions.evaluate(place), place->getType());
  return forgotten;
}

void EscapeHandler::passOver(const clang::Stmt& code) {
  path.hide(code);
  forgetAllChangedBy(code);
}

void EscapeHandler::forgetAllChangedBy(const clang::Stmt& code) {
  path.state().claims.clear();
  const Mentions mentions = mentionsIn(code);
  for (const auto& [variable, mayWrite] : mentions.variables) {
    const auto isBoundIn = [&](const HostFrame& frame) { return frame.variables.contains(variable); };
    if (variable->hasLocalStorage() && llvm::none_of(stack.frames, isBoundIn)) continue;
    const Value address = parts.variables.addressOf(*variable);
    // The code may run again later, or keep the address.
    if (mayWrite) memory.expose(address);
    store.forgetReached(path.state(), address, !mayWrite);
  }
  if (mentions.namesThis) store.forgetReached(path.state(), stack.top().self);
  if (mentions.callsIndirectly ||
      llvm::any_of(mentions.callees, [&](const auto* callee) { return units.isUserCode(*callee); }))
    store.forgetShared(path.state());
}

// What picks among a list of types, as `std::visit` does, calls any of the instances that it has made.
void EscapeHandler::runInstancesOf(const clang::CXXRecordDecl& lambda, const Value& closure,
                                   const clang::Expr& site) {
  const clang::FunctionTemplateDecl* generic = lambda.getDependentLambdaCallOperator();
  if (!generic) return;
  for (const clang::FunctionDecl* instance : generic->specializations()) {
    if (!environment.matters(*instance) || !parts.calls.shouldFollow(*instance)) continue;
    llvm::SmallVector<Value> arguments;
    for (const clang::ParmVarDecl* parameter : instance->parameters())
      arguments.push_back(store.unknown(parameter->getType(), parameter->getNameAsString()));
    const auto call = [&] {
      return parts.calls.invoke(*instance->getDefinition(), units.positionOf(site), closure, arguments);
    };
    path.branch(arithmetic.truthOf({}), call, [] { return Value{}; });
  }
}

void EscapeHandler::runAtAnyTime(const clang::CXXMethodDecl& body, const Value& closure,
                                 const clang::Expr& site) {
  if (!parts.calls.shouldFollow(body)) return path.hide(*body.getBody());
  State now = path.state();
  for (const HostFrame& frame : stack.frames)
    if (frame.function == body.getParent()->getParentFunctionOrMethod() || &frame == &stack.top())
      forgetAllChangedBy(*frame.function->getBody());
  store.forgetShared(path.state());
  llvm::SmallVector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : body.parameters())
    arguments.push_back(store.unknown(parameter->getType(), parameter->getNameAsString()));
  parts.calls.invoke(body, units.positionOf(site), closure, arguments);
  path.state() = std::move(now);
}

// One call shows what it launches, but it may be called any number of times.
void EscapeHandler::escapeLambda(const Value& closure, const clang::CXXRecordDecl& lambda,
                                 const clang::Expr& site) {
  const clang::CXXMethodDecl& body = *lambda.getLambdaCallOperator();
  if (isStrict) {
    store.forgetReached(path.state(), closure);
    if (!body.getBody()) return;
    if (lambda.isGenericLambda() || !environment.matters(*body.getBody())) return passOver(*body.getBody());
    forgetAllChangedBy(*body.getBody());
    return runAtAnyTime(body, closure, site);
  }
  const OuterWrites writes = outerWritesOf({body.getBody()}, body.parameters());
  if (!lambda.isGenericLambda() && body.param_empty()) {
    parts.calls.dispatch({&body, site, closure});
  } else {
    forget(writes.lent);
    runInstancesOf(lambda, closure, site);
  }
  forget(writes.assigned);
}

void EscapeHandler::escape(const Value& value, clang::QualType type, const clang::Expr& site,
                           SymbolOrigin origin) {
  memory.expose(value);
  for (const Value::Member& member : value.members)
    if (member.value.isAddress()) environment.onEscape(member.value, {}, site);
  if (type.isNull()) return;
  const clang::QualType pointee = type->getPointeeType();
  const clang::CXXRecordDecl* record = (pointee.isNull() ? type : pointee)->getAsCXXRecordDecl();
  if (record && record->isLambda() && !record->isInvalidDecl())
    escapeLambda(value, *record, site);
  else if (isStrict)
    store.forgetReached(path.state(), value, /*keepsFirst=*/true);
  else
    store.forgetLinkedVariables(path.state(), value);
  if (!value.isAddress() || pointee.isNull()) return;

  environment.onEscape(value, pointee, site);
  const Object& object = memory.objectAt(value);
  // What came from outside is taken to describe the problem, and to stay as it is.
  if (pointee.isConstQualified() || (isStrict ? object.isReadOnly : object.isExternal)) return;
  if (!object.standsFor.empty() || (isStrict && pointee->isCharType() && value.array.isEmpty()))
    store.forgetReached(path.state(), value);
  else if (object.isHeap || byteSizeOf(pointee, context) == 0 ||
           (type->isPointerType() && !value.array.isEmpty()))
    store.forgetArray(path.state(), value);
  else
    memory.store(value,
                 pointee->isScalarType() ? store.unknown(pointee, object.buffer.name, origin) : Value{},
                 pointee);
}

void EscapeHandler::escapeOperand(const Value& value, const clang::Expr& operand, const clang::Expr& site) {
  escape(value, operand.isGLValue() ? context.getLValueReferenceType(operand.getType()) : operand.getType(),
         site);
}

} // namespace cudalint
