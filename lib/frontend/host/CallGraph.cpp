#include "frontend/host/CallGraph.h"

#include "frontend/index/UserFunctions.h"

#include <clang/AST/Attr.h>

namespace cudalint {
namespace {

const clang::FunctionDecl* functionNamedBy(const clang::Stmt& statement) {
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&statement))
    return llvm::dyn_cast<clang::FunctionDecl>(reference->getDecl());
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement))
    return llvm::dyn_cast<clang::FunctionDecl>(member->getMemberDecl());
  if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement))
    return construction->getConstructor();
  return nullptr;
}

} // namespace

bool isRuntimeFunction(const clang::FunctionDecl& function, const ParsedUnit& unit) {
  return function.getIdentifier() && function.getName().starts_with("cuda") &&
         !unit.isUserCode(function.getFirstDecl()->getLocation());
}

CallGraph::CallGraph(ParsedUnit& unit) : unit_(unit) {
  for (const clang::FunctionDecl* function : userFunctionsOf(unit))
    if (runsOnHost(*function) && !function->isDependentContext())
      nodes_[function] = scan(*function->getBody());

  for (bool hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (auto& [function, node] : nodes_) {
      for (const clang::FunctionDecl* callee : node.callees) {
        auto* called = nodes_.find(callee);
        if (called == nodes_.end() || callee == function) continue;
        called->second.isReferenced = true;
        hasChanged |= called->second.usesGpu && !node.usesGpu;
        node.usesGpu |= called->second.usesGpu;
      }
    }
  }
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
      if (llvm::isa<clang::CUDAKernelCallExpr>(call) ||
          (name.starts_with("cudaLaunch") && name.contains("Kernel")))
        node.launches.push_back(call);
      node.usesGpu |= isRuntime || !node.launches.empty();
      setsAttributes_ |= name == "cudaFuncSetAttribute";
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
