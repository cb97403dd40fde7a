#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr unsigned kDeepestCall = 32;
/// Steps for a call that has nothing to do with the GPU, such as a reference computation.
constexpr unsigned kStepsForPlainCall = 4000;

/// Library classes whose insides say nothing about sizes, or are made of paths not worth following.
bool isOpaqueClass(const clang::FunctionDecl& function) {
  const auto* owner = dyn_cast<clang::CXXRecordDecl>(function.getDeclContext());
  if (!owner || !owner->getIdentifier()) return false;
  const llvm::StringRef name = owner->getName();
  return name.contains("string") || name.contains("stream") || name.ends_with("_ptr") || name == "duration";
}

bool readsInput(const clang::FunctionDecl* function) {
  if (!function) return false;
  return function->getOverloadedOperator() == clang::OO_GreaterGreater ||
         (function->getIdentifier() && function->getName().ends_with("scanf"));
}

/// Status codes of CUDA's libraries, whose zero means success.
bool isStatus(clang::QualType type) {
  if (!type->isEnumeralType()) return false;
  const std::string name = llvm::StringRef(type.getUnqualifiedType().getAsString()).lower();
  return name.find("status") != std::string::npos || name.find("result") != std::string::npos ||
         name.find("error") != std::string::npos;
}

} // namespace

std::vector<Position> Interpreter::callers() const {
  std::vector<Position> sites;
  for (const Frame& each : llvm::reverse(frames_))
    if (each.callSite.isValid() && unit_.isUserFile(each.callSite.file)) sites.push_back(each.callSite);
  return sites;
}

Value Interpreter::evaluateCall(const clang::CallExpr& call) {
  if (const auto* kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&call)) return evaluateLaunch(*kernelCall);
  const clang::FunctionDecl* direct = call.getDirectCallee();
  llvm::ArrayRef<const clang::Expr*> operands(call.getArgs(), call.getNumArgs());
  Value self;
  Value callee = direct ? Value::function(*direct) : Value{};
  if (const auto* memberCall = dyn_cast<clang::CXXMemberCallExpr>(&call))
    self = evaluate(memberCall->getImplicitObjectArgument());
  else if (llvm::isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_nonnull<clang::CXXMethodDecl>(direct))
    self = evaluate(operands.consume_front());
  else if (!direct)
    callee = evaluate(call.getCallee());

  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* operand : operands)
    arguments.push_back(evaluate(operand));
  if (!isRunning()) return {};

  const std::function<Value(size_t)> callChoice = [&](size_t index) {
    if (index == callee.functions.size()) return callOpaque(nullptr, call, self, arguments);
    const FunctionChoice& choice = callee.functions[index];
    const auto callIt = [&] { return dispatch(*choice.function, call, self, arguments); };
    if (index + 1 == callee.functions.size()) return callIt();
    return branch(choice.condition, callIt, [&] { return callChoice(index + 1); });
  };
  return callChoice(0);
}

bool Interpreter::shouldFollow(const clang::FunctionDecl& function) const {
  const clang::FunctionDecl* definition = function.getDefinition();
  if (!definition || !definition->getBody() || definition->hasAttr<clang::CUDAGlobalAttr>() ||
      definition->isInvalidDecl() || frames_.size() >= kDeepestCall ||
      // A table of settings may call itself once, for its default.
      std::ranges::count(frames_, definition, &Frame::function) > (definition->isConstexpr() ? 1 : 0))
    return false;
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(definition); method && method->isVirtual())
    return method->size_overridden_methods() != 0 || method->getParent()->isEffectivelyFinal();
  if (unit_.isUserCode(definition->getLocation())) return true;
  const auto* owner = dyn_cast<clang::CXXRecordDecl>(definition->getDeclContext());
  const llvm::StringRef scope = owner && owner->getIdentifier() ? owner->getName() : "";
  const llvm::StringRef name = definition->getIdentifier() ? definition->getName() : "";
  const bool isSmallValueCode =
      definition->isConstexpr() || scope == "dim3" || scope == "array" || name.starts_with("make_");
  return isSmallValueCode && !isOpaqueClass(*definition);
}

Value Interpreter::dispatch(const clang::FunctionDecl& function, const clang::Expr& site, const Value& self,
                            Arguments arguments) {
  if (function.isNoReturn()) {
    state_.isLive = false;
    return {};
  }
  const auto* call = dyn_cast<clang::CallExpr>(&site);
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (call && isRuntimeFunction(function, unit_)) return callRuntime(function, *call, arguments);
  if (method && isVector(method->getParent())) return callVector(function, site, self, arguments);
  if (method && call && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) &&
      (method->isTrivial() || !shouldFollow(function)) && call->getNumArgs() == 2 &&
      call->getArg(1)->isGLValue()) {
    write(self, read(arguments[0], *call->getArg(1)), *call->getArg(0));
    return self;
  }
  if (std::optional<Value> result = method ? callPointerLike(*method, site, self, arguments) : std::nullopt)
    return *result;
  if (call && !method && !unit_.isUserCode(function.getFirstDecl()->getLocation()))
    if (std::optional<Value> result = callLibrary(function, *call, arguments)) return *result;
  if (!shouldFollow(function)) return callOpaque(&function, site, self, arguments);

  const clang::FunctionDecl& definition = *function.getDefinition();
  const Position position = unit_.positionOf(site.getBeginLoc());
  const bool takesCode = llvm::any_of(definition.parameters(), [](const clang::ParmVarDecl* parameter) {
    const clang::CXXRecordDecl* record = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return (record && record->isLambda()) || parameter->getType()->isFunctionPointerType();
  });
  if (takesCode || clang::isLambdaCallOperator(&definition) || program_.graph.usesGpu(definition))
    return invoke(definition, position, self, arguments);

  const State before = state_;
  {
    const llvm::SaveAndRestore limit(stepLimit_, std::min(stepLimit_, steps_ + kStepsForPlainCall));
    Value result = invoke(definition, position, self, arguments);
    if (steps_ < stepLimit_) return result;
  }
  state_ = before;
  return callOpaque(&function, site, self, arguments);
}

Value Interpreter::invoke(const clang::FunctionDecl& definition, const Position& site, const Value& self,
                          Arguments arguments) {
  const clang::SourceManager& sources = context_.getSourceManager();
  const clang::CharSourceRange extent = sources.getExpansionRange(definition.getSourceRange());
  trace_.isUncertain |= llvm::any_of(unit_.errors(), [&](const CompileError& error) {
    return error.location.isValid() &&
           sources.isPointWithin(sources.getExpansionLoc(error.location), extent.getBegin(), extent.getEnd());
  });

  const bool isLambda = clang::isLambdaCallOperator(&definition) && !frames_.empty();
  frames_.push_back({.function = &definition, .callSite = site, .self = isLambda ? frame().self : self});
  for (const auto [parameter, argument] : llvm::zip(definition.parameters(), arguments)) {
    const std::string name = parameter->getNameAsString();
    Value address = argument;
    if (!parameter->getType()->isReferenceType()) {
      address = newVariable(name, parameter->getType());
      store_.store(state_, address, labelled(argument, name), parameter->getType());
    }
    frame().variables[parameter] = address;
  }
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
    runInitializers(*constructor);
  execute(definition.getBody());

  Value result;
  for (auto& [state, value] : llvm::reverse(frame().returns)) {
    const bool hasOther = state_.isLive;
    const Term condition = store_.merge(state, state_);
    state_ = std::move(state);
    result = hasOther ? store_.merge(condition, value, result) : value;
  }
  destroyGuards(0);
  for (const auto& [declaration, address] : frame().variables)
    if (!llvm::cast<clang::ValueDecl>(declaration)->getType()->isReferenceType())
      state_.objects.erase(address.object);
  frames_.pop_back();
  return result;
}

void Interpreter::escape(const Value& value, clang::QualType type, const clang::Expr& site,
                         SymbolOrigin origin) {
  for (const Value::Member& member : value.members)
    if (member.value.isAddress() && store_[member.value.object].isHeap)
      recordHostAccess(EventKind::Escape, member.value, site);
  if (type.isNull()) return;
  const clang::QualType pointee = type->getPointeeType();
  const clang::CXXRecordDecl* record = (pointee.isNull() ? type : pointee)->getAsCXXRecordDecl();
  if (record && record->isLambda() && !record->isInvalidDecl() && !record->isGenericLambda() &&
      record->getLambdaCallOperator()->param_empty())
    dispatch(*record->getLambdaCallOperator(), site, value, {});
  if (!value.isAddress() || pointee.isNull()) return;

  if (isVector(record))
    recordHostAccess(EventKind::Escape, store_.load(state_, value, context_.VoidPtrTy, ""), site);
  recordHostAccess(EventKind::Escape, value, site);
  // What came from outside is taken to describe the problem, and to stay as it is.
  if (pointee.isConstQualified() || store_[value.object].isExternal) return;
  if (store_[value.object].isHeap || byteSizeOf(pointee, context_) == 0)
    store_.forget(state_, value.object);
  else if (pointee->isScalarType())
    store_.store(state_, value, store_.unknown(pointee, store_[value.object].buffer.name, origin), pointee);
  else
    store_.store(state_, value, {}, pointee);
}

Value Interpreter::callOpaque(const clang::FunctionDecl* function, const clang::Expr& site, const Value& self,
                              Arguments arguments) {
  const auto* call = dyn_cast<clang::CallExpr>(&site);
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
  const SymbolOrigin origin = readsInput(function) ? SymbolOrigin::Input : SymbolOrigin::Opaque;
  uint64_t key = llvm::stable_hash_combine(reinterpret_cast<uintptr_t>(function), self.hash());
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    key = llvm::stable_hash_combine(key, argument.hash());
    if (function && index < function->getNumParams())
      escape(argument, function->getParamDecl(index)->getType(), site, origin);
    else if (call)
      escape(argument, call->getArg(call->getNumArgs() - arguments.size() + index)->getType(), site, origin);
  }
  if (method && method->isInstance()) escape(self, method->getThisType(), site, SymbolOrigin::Opaque);

  const bool isPlainLibrary = function && (function->getBuiltinID() != 0 || function->isInStdNamespace() ||
                                           (method && method->getParent()->isInStdNamespace()));
  if (!isPlainLibrary) record(EventKind::UnknownCall, site);
  if (isStatus(site.getType()) && site.isPRValue()) return zeroOf(site.getType());
  if (!call || !function || (arguments.empty() && !method)) return {};
  const auto [known, isNew] = opaqueResults_.try_emplace(key);
  if (isNew) known->second = unknown(site);
  return known->second;
}

} // namespace cudalint
