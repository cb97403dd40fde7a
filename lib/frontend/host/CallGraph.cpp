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

bool isRuntimeFunction(const clang::FunctionDecl& function, const ParsedUnit& unit) {
  return function.getIdentifier() && function.getName().starts_with("cuda") &&
         !unit.isUserCode(function.getFirstDecl()->getLocation());
}

bool isLaunch(const clang::CallExpr& call, const ParsedUnit& unit) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  return llvm::isa<clang::CUDAKernelCallExpr>(call) ||
         (callee && isRuntimeFunction(*callee, unit) && callee->getName().starts_with("cudaLaunch") &&
          callee->getName().contains("Kernel"));
}

CallGraph::CallGraph(ParsedUnit& unit) : unit_(unit) {
  for (const clang::FunctionDecl* function : userFunctionsOf(unit)) {
    if (function->isDependentContext()) continue;
    Node node = scan(*function->getBody());
    // Device code that launches is read like host code whose callers are out of sight.
    node.isReferenced = !runsOnHost(*function);
    if (runsOnHost(*function) || !node.launches.empty()) nodes_[function] = std::move(node);
  }

  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::FunctionDecl*>> callers;
  std::vector<const clang::FunctionDecl*> pending;
  for (const auto& [function, node] : nodes_) {
    if (node.usesGpu) pending.push_back(function);
    for (const clang::FunctionDecl* callee : node.callees) {
      auto* called = nodes_.find(callee);
      if (called == nodes_.end() || callee == function) continue;
      called->second.isReferenced = true;
      callers[callee].push_back(function);
    }
  }
  for (size_t next = 0; next < pending.size(); ++next)
    for (const clang::FunctionDecl* caller : callers[pending[next]])
      if (!std::exchange(nodes_[caller].usesGpu, true)) pending.push_back(caller);
}

CallGraph::Node CallGraph::scan(const clang::Stmt& body) {
  Node node;
  llvm::SmallVector<const clang::Stmt*> pending{&body};
  while (!pending.empty()) {
    const clang::Stmt& statement = *pending.pop_back_val();
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
      const clang::FunctionDecl* callee = call->getDirectCallee();
      const bool isRuntime = callee && isRuntimeFunction(*callee, unit_);
      const llvm::StringRef name = isRuntime ? callee->getName() : "";
      if (isLaunch(*call, unit_)) node.launches.push_back(call);
      node.usesGpu |= isRuntime || !node.launches.empty();
      setsAttributes_ |= name == "cudaFuncSetAttribute";
      takesSymbolAddresses_ |= name == "cudaGetSymbolAddress";
    }
    if (const clang::FunctionDecl* named = functionNamedBy(statement); named && named->getDefinition())
      node.callees.push_back(named->getDefinition());
    for (const clang::Stmt* child : statement.children())
      if (child) pending.push_back(child);
  }
  return node;
}

bool CallGraph::usesGpu(const clang::FunctionDecl& function) const {
  const auto* found = nodes_.find(function.getDefinition());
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
