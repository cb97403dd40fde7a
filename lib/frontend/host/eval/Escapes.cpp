#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/eval/OuterWrites.h"

namespace cudalint {

unsigned EscapeHandler::forget(llvm::ArrayRef<const clang::Expr*> places) {
  unsigned forgotten = 0;
  for (const clang::Expr* place : places)
    forgotten += store.forgetIntegers(path.state(), parts.expressions.evaluate(place), place->getType());
  return forgotten;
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

// One call shows what it launches, but it may be called any number of times.
void EscapeHandler::escapeLambda(const Value& closure, const clang::CXXRecordDecl& lambda,
                                 const clang::Expr& site) {
  const clang::CXXMethodDecl& body = *lambda.getLambdaCallOperator();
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
  else
    store.forgetLinkedVariables(path.state(), value);
  if (!value.isAddress() || pointee.isNull()) return;

  environment.onEscape(value, pointee, site);
  const Object& object = memory.objectAt(value);
  // What came from outside is taken to describe the problem, and to stay as it is.
  if (pointee.isConstQualified() || object.isExternal) return;
  if (object.isHeap || byteSizeOf(pointee, context) == 0 || (type->isPointerType() && !value.array.isEmpty()))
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
