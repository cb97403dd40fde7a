#include "frontend/host/CallGraph.h"

#include "frontend/index/UserFunctions.h"

#include <clang/AST/Attr.h>

namespace cudalint {

const clang::FunctionDecl* functionNamedBy(const clang::Stmt& statement) {
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&statement))
    return llvm::dyn_cast<clang::FunctionDecl>(reference->getDecl());
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement))
    return llvm::dyn_cast<clang::FunctionDecl>(member->getMemberDecl());
  if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement))
    return construction->getConstructor();
  return nullptr;
}

bool isRuntimeFunction(const clang::FunctionDecl& function, const LinkedUnits& units) {
  return function.getIdentifier() && function.getName().starts_with("cuda") &&
         !units.isUserCode(*function.getFirstDecl());
}

bool isLaunch(const clang::CallExpr& call, const LinkedUnits& units) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  return llvm::isa<clang::CUDAKernelCallExpr>(call) ||
         (callee && isRuntimeFunction(*callee, units) && callee->getName().starts_with("cudaLaunch") &&
          callee->getName().contains("Kernel"));
}

const clang::FunctionDecl* kernelNamedBy(const clang::Expr& expression) {
  const auto* function =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(expression.IgnoreParenCasts()->getReferencedDeclOfCallee());
  return function && function->hasAttr<clang::CUDAGlobalAttr>() ? function : nullptr;
}

llvm::SmallVector<const clang::Expr*> kernelOperandsOf(const clang::CallExpr& call,
                                                       const LinkedUnits& units) {
  if (llvm::isa<clang::CUDAKernelCallExpr>(call)) return {call.getCallee()};
  if (!call.getDirectCallee() || !isRuntimeFunction(*call.getDirectCallee(), units)) return {};
  return llvm::SmallVector<const clang::Expr*>(call.arguments());
}

CallGraph::CallGraph(const LinkedUnits& units) : units_(units) {
  for (ParsedUnit* unit : units.all())
    for (const clang::FunctionDecl* function : userFunctionsOf(*unit))
      if (!function->isDependentContext()) add(*function);

  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::FunctionDecl*>> callers;
  for (const auto& [function, node] : nodes_) {
    for (const clang::FunctionDecl* callee : node.callees) {
      auto* called = nodes_.find(callee);
      if (called == nodes_.end() || callee == function) continue;
      called->second.isReferenced = true;
      called->second.isOwnEntry &= !units.isOwn(*function);
      callers[callee].push_back(function);
    }
  }
  for (bool Node::* property : {&Node::usesGpu, &Node::leadsToOwnUnit}) {
    std::vector<const clang::FunctionDecl*> pending;
    for (const auto& [function, node] : nodes_)
      if (node.*property) pending.push_back(function);
    for (size_t next = 0; next < pending.size(); ++next)
      for (const clang::FunctionDecl* caller : callers[pending[next]])
        if (!std::exchange(nodes_[caller].*property, true)) pending.push_back(caller);
  }
}

void CallGraph::add(const clang::FunctionDecl& function) {
  Node node = scan(*function.getBody());
  // Device code that launches is read like host code whose callers are out of sight.
  node.isReferenced = !runsOnHost(function);
  node.isOwnEntry = runsOnHost(function) && units_.isOwn(function);
  node.leadsToOwnUnit = units_.isOwn(function) ||
                        llvm::any_of(node.callees, [&](const auto* callee) { return units_.isOwn(*callee); });
  if (runsOnHost(function) || !node.launches.empty()) nodes_[&function] = std::move(node);
}

CallGraph::Node CallGraph::scan(const clang::Stmt& body) {
  Node node;
  llvm::SmallVector<const clang::Stmt*> pending{&body};
  while (!pending.empty()) {
    const clang::Stmt& statement = *pending.pop_back_val();
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
      const clang::FunctionDecl* callee = call->getDirectCallee();
      const bool isRuntime = callee && isRuntimeFunction(*callee, units_);
      const llvm::StringRef name = isRuntime ? callee->getName() : "";
      if (isLaunch(*call, units_)) node.launches.push_back(call);
      node.usesGpu |= isRuntime || !node.launches.empty();
      if (const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee))
        usesTensors_ |= llvm::is_contained({"Tensor", "TensorBase"}, method->getParent()->getName());
      setsAttributes_ |= name == "cudaFuncSetAttribute";
      takesSymbolAddresses_ |= name == "cudaGetSymbolAddress";
    }
    if (const clang::FunctionDecl* named = functionNamedBy(statement); named && units_.definitionOf(*named))
      node.callees.push_back(units_.definitionOf(*named));
    for (const clang::Stmt* child : statement.children())
      if (child) pending.push_back(child);
  }
  return node;
}

bool CallGraph::usesGpu(const clang::FunctionDecl& function) const {
  const auto* found = nodes_.find(units_.definitionOf(function));
  return found != nodes_.end() && found->second.usesGpu;
}

bool CallGraph::usesGpu(const clang::Stmt& statement) {
  const auto [known, isNew] = statementUsesGpu_.try_emplace(&statement, false);
  if (isNew) {
    const Node node = scan(statement);
    known->second =
        node.usesGpu || llvm::any_of(node.callees, [&](const auto* callee) { return usesGpu(*callee); });
  }
  return known->second;
}

} // namespace cudalint
