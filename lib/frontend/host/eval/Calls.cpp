#include "frontend/host/Layout.h"
#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/eval/Mentions.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr unsigned kDeepestCall = 32;
/// Steps for a call that does not matter, such as a reference computation.
constexpr unsigned kStepsForPlainCall = 4000;

bool takesCode(const clang::FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [](const clang::ParmVarDecl* parameter) {
    const clang::CXXRecordDecl* record = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return (record && record->isLambda()) || parameter->getType()->isFunctionPointerType();
  });
}

bool reshapes(const clang::CXXMethodDecl& method) {
  const llvm::StringRef name = method.getIdentifier() ? method.getName() : "";
  return llvm::any_of(std::array{"erase", "clear", "insert", "emplace", "try_emplace", "push", "pop", "swap"},
                      [&](const char* verb) { return name.starts_with(verb); });
}

} // namespace

Value CallEvaluator::evaluateLaunch(const clang::CUDAKernelCallExpr& call) {
  const Value kernel = parts.expressions.evaluate(call.getCallee());
  const clang::CallExpr* configuration = call.getConfig();
  // In a lambda the configuration is that of a launch from the device, after a function and its arguments.
  const unsigned first = configuration && configuration->getNumArgs() > 4 ? 2 : 0;
  const auto setting = [&](unsigned index) {
    index += first;
    return configuration && index < configuration->getNumArgs()
               ? parts.expressions.evaluate(configuration->getArg(index))
               : Value{};
  };
  KernelCall launch{call, kernel, setting(0), setting(1), setting(2), setting(3)};
  if (configuration && first + 3 < configuration->getNumArgs())
    launch.streamOperand = configuration->getArg(first + 3);
  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* argument : call.arguments())
    arguments.push_back(parts.expressions.evaluate(argument));
  launch.arguments = arguments;
  if (path.isRunning())
    environment.launch(launch);
  else
    path.passOver(call);
  return {};
}

Value CallEvaluator::evaluate(const clang::CallExpr& call) {
  if (const auto* kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&call)) return evaluateLaunch(*kernelCall);
  const clang::FunctionDecl* direct = call.getDirectCallee();
  llvm::ArrayRef<const clang::Expr*> operands(call.getArgs(), call.getNumArgs());
  Value self;
  Value callee = direct ? Value::function(*direct) : Value{};
  if (const auto* memberCall = dyn_cast<clang::CXXMemberCallExpr>(&call))
    self = parts.expressions.evaluate(memberCall->getImplicitObjectArgument());
  else if (llvm::isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_nonnull<clang::CXXMethodDecl>(direct))
    self = parts.expressions.evaluate(operands.consume_front());
  else if (!direct)
    callee = parts.expressions.evaluate(call.getCallee());

  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* operand : operands)
    arguments.push_back(parts.expressions.evaluate(operand));
  if (!path.isRunning()) {
    path.passOver(call);
    return {};
  }

  const std::function<Value(size_t)> callChoice = [&](size_t index) {
    if (index == callee.functions.size()) return callOpaque({nullptr, call, self, arguments, operands});
    const FunctionChoice& choice = callee.functions[index];
    const auto callIt = [&] { return dispatch({choice.function, call, self, arguments, operands}); };
    if (index + 1 == callee.functions.size()) return callIt();
    return path.branch(choice.condition, callIt, [&] { return callChoice(index + 1); });
  };
  return callChoice(0);
}

bool CallEvaluator::shouldFollow(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* definition = units.definitionOf(function);
  if (!definition || !definition->getBody() || definition->isInvalidDecl() ||
      // A table of settings may call itself once, for its default.
      std::ranges::count(stack.frames, definition, &HostFrame::function) >
          (definition->isConstexpr() ? 1 : 0))
    return false;
  if (stack.frames.size() >= kDeepestCall) {
    path.skip(*definition->getBody(), HostObstacle::CallDepth);
    return false;
  }
  // The body of a lambda's function pointer is made only by the code generator.
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(definition);
      method && method->isLambdaStaticInvoker())
    return false;
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(definition); method && method->isVirtual())
    return isStrict ? !mayBeOverridden(*method)
                    : method->size_overridden_methods() != 0 || method->getParent()->isEffectivelyFinal();
  return environment.isWorthFollowing(*definition);
}

Value CallEvaluator::dispatch(const HostCall& call) {
  const clang::FunctionDecl& function = *call.function;
  if (isStrict) allowForLibrarysCalls(call);
  if (function.isNoReturn()) {
    if (isStrict && environment.matters(function) && shouldFollow(function))
      invoke(*units.definitionOf(function), units.positionOf(call.site), call.self, call.arguments);
    else if (isStrict)
      hideBodyOf(function);
    path.end();
    return {};
  }
  if (std::optional<Value> result = environment.call(call)) return *result;

  const bool isFollowed = !function.isTrivial() && shouldFollow(function);
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function);
  if (constructor && constructor->isCopyOrMoveConstructor() && !isFollowed) {
    memory.store(call.self, memory.read(call.arguments[0], *call.operands[0]), call.site.getType());
    return {};
  }
  if (constructor && constructor->isTrivial()) return {};
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  const auto* assignment = dyn_cast<clang::CXXOperatorCallExpr>(&call.site);
  if (method && assignment && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) &&
      !isFollowed && call.operands[0]->isGLValue()) {
    memory.write(call.self, memory.read(call.arguments[0], *call.operands[0]), *assignment->getArg(0));
    return call.self;
  }
  if (!shouldFollow(function)) return callOpaque(call);

  const clang::FunctionDecl& definition = *units.definitionOf(function);
  Value result;
  const auto follow = [&] {
    result = invoke(definition, units.positionOf(call.site), call.self, call.arguments);
  };
  if (takesCode(definition) || clang::isLambdaCallOperator(&definition) || environment.matters(definition))
    follow();
  else if (!path.attempt(kStepsForPlainCall, follow))
    return callOpaque(call);
  return result;
}

bool CallEvaluator::hasCompileError(const clang::FunctionDecl& definition) {
  const auto [known, isNew] = hasCompileError_.try_emplace(&definition);
  if (!isNew) return known->second;
  const clang::SourceManager& sources = definition.getASTContext().getSourceManager();
  const clang::CharSourceRange extent = sources.getExpansionRange(definition.getSourceRange());
  known->second = llvm::any_of(units.of(definition).errors(), [&](const CompileError& error) {
    return error.location.isValid() &&
           sources.isPointWithin(sources.getExpansionLoc(error.location), extent.getBegin(), extent.getEnd());
  });
  return known->second;
}

Value CallEvaluator::invoke(const clang::FunctionDecl& definition, const Position& site, const Value& self,
                            llvm::ArrayRef<Value> arguments) {
  path.enter(definition);
  if (hasCompileError(definition)) path.markUncertain();
  const bool isLambda = clang::isLambdaCallOperator(&definition) && !stack.frames.empty();
  stack.frames.push_back(
      {.function = &definition, .callSite = site, .self = isLambda ? stack.top().self : self});
  HostFrame& frame = stack.top();
  for (const auto [parameter, argument] : llvm::zip(definition.parameters(), arguments)) {
    const std::string name = parameter->getNameAsString();
    Value address = argument;
    if (!parameter->getType()->isReferenceType()) {
      address = memory.newVariable(name, parameter->getType());
      memory.store(address, memory.labelled(argument, name), parameter->getType());
      parts.variables.guard(*parameter, address);
    }
    frame.variables[parameter] = address;
  }
  if (isLambda) parts.variables.bindCopies(*llvm::cast<clang::CXXMethodDecl>(definition).getParent(), self);
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
    parts.objects.runInitializers(*constructor);
  parts.statements.executeBody(definition);

  if (stack.frames.size() == 1) {
    stack.hasReturned = path.isRunning() || !frame.returns.empty();
    for (const auto& [state, value] : frame.returns)
      store.expose(state, value);
  }
  // After an entry point, only its destructors look at the state.
  if (stack.frames.size() == 1 && frame.guards.empty()) frame.returns.clear();
  Value result;
  for (auto& [state, value] : llvm::reverse(frame.returns)) {
    const bool hasOther = path.state().isLive;
    if (hasOther && !path.isRunning()) break;
    const Term condition = store.merge(state, path.state());
    path.state() = std::move(state);
    result = hasOther ? store.merge(condition, value, result) : value;
  }
  parts.variables.destroyGuards(0);
  for (const auto& [declaration, address] : frame.variables)
    if (!llvm::cast<clang::ValueDecl>(declaration)->getType()->isReferenceType()) memory.release(address);
  stack.frames.pop_back();
  return result;
}

void CallEvaluator::hideBodyOf(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* definition = units.definitionOf(function);
  if (definition && definition->getBody() && units.isUserCode(*definition)) path.hide(*definition->getBody());
}

/// `emplace_back` and `make_shared` construct an object of the user's, or take in a lambda.
void CallEvaluator::allowForLibrarysCalls(const HostCall& call) {
  const llvm::StringRef name = call.function->getIdentifier() ? call.function->getName() : "";
  if (units.isUserCode(*call.function) ||
      !(name.contains("emplace") || name == "make_shared" || name == "make_unique"))
    return;
  for (const auto [argument, operand] : llvm::zip(call.arguments, call.operands))
    if (const clang::CXXRecordDecl* record = operand->getType()->getAsCXXRecordDecl();
        record && record->isLambda())
      parts.escapes.escapeOperand(argument, *operand, call.site);
  const auto* method = dyn_cast<clang::CXXMethodDecl>(call.function);
  const clang::QualType made =
      templateArgumentOf(method ? method->getFunctionObjectParameterType() : call.site.getType(), 0);
  const clang::CXXRecordDecl* record = made.isNull() ? nullptr : made->getAsCXXRecordDecl();
  // What only a library uses is not instantiated, since its bodies are skipped.
  if (const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record))
    record = instance->getSpecializedTemplate()->getTemplatedDecl();
  if (!record || !record->hasDefinition()) return;
  if (!units.isUserCode(*record)) return path.hideIndirectCall();
  for (const clang::CXXConstructorDecl* constructor : record->ctors())
    hideBodyOf(*constructor);
  store.forgetShared(path.state());
}

void CallEvaluator::allowForUnseenCode(const HostCall& call) {
  const bool isIndirect = !call.function || environment.callsBack(call) ||
                          (mayBeOverridden(*call.function) && units.isUserCode(*call.function));
  if (!isIndirect && !units.isUserCode(*call.function->getFirstDecl())) return;
  if (call.function) hideBodyOf(*call.function);
  if (isIndirect) path.hideIndirectCall();
  store.forgetShared(path.state());
}

Value CallEvaluator::callOpaque(const HostCall& call) {
  const clang::FunctionDecl* function = call.function;
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
  const bool isCall = llvm::isa<clang::CallExpr>(call.site);
  const SymbolOrigin origin = environment.originOfOutputs(function);
  uint64_t key = llvm::stable_hash_combine(reinterpret_cast<uintptr_t>(function), call.self.hash());
  if (method)
    key = llvm::stable_hash_combine(key, reshapings_[call.self.hash()] += reshapes(*method) ? 1 : 0);
  // One that can move a cursor gives something else each time.
  bool isRepeatable = true;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool isDeclared = function && index < function->getNumParams();
    const clang::QualType type =
        isDeclared ? function->getParamDecl(index)->getType() : call.operands[index]->getType();
    const clang::QualType referent = type.getNonReferenceType();
    const bool refersToScalar = type->isReferenceType() && referent->isScalarType() && argument.isAddress();
    key = llvm::stable_hash_combine(key,
                                    (refersToScalar ? memory.load(argument, referent, "") : argument).hash());
    isRepeatable &= !refersToScalar || referent.isConstQualified() || type->isRValueReferenceType();
    parts.escapes.escape(argument, type, call.site, origin);
  }
  if (method && method->isInstance()) parts.escapes.escape(call.self, method->getThisType(), call.site);
  if (!function || units.isUserCode(*function->getFirstDecl())) memory.noteUnseenFunction();
  if (isStrict) {
    allowForUnseenCode(call);
    isRepeatable &= function && (function->hasAttr<clang::ConstAttr>() ||
                                 (method && method->isConst() && !units.isUserCode(*method) &&
                                  method->getOverloadedOperator() != clang::OO_Call));
    for (const Value& part : llvm::concat<const Value>(llvm::ArrayRef(call.self), call.arguments))
      key = llvm::stable_hash_combine(key, store.versionOf(path.state(), part.object));
  }

  if (std::optional<Value> result = environment.onUnfollowedCall(call)) return *result;
  if (!isCall || !function || (call.arguments.empty() && !method)) return {};
  if (!isRepeatable) return memory.unknown(call.site);
  const auto [known, isNew] = opaqueResults_.try_emplace(key);
  if (isNew) known->second = memory.unknown(call.site);
  return known->second;
}

} // namespace cudalint
