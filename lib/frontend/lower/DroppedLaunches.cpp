#include "frontend/lower/DroppedLaunches.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringSet.h>

namespace cudalint {
namespace {

/// Finds where names stand in code that has come through whole.
class SoundNames final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit SoundNames(ParsedUnit& unit) {
    // A template's own text does not show what its instantiations lose.
    ShouldVisitTemplateInstantiations = true;
    for (const CompileError& error : unit.errors())
      if (const auto* instance = llvm::dyn_cast_or_null<clang::FunctionDecl>(error.instantiation))
        failedPatterns_.insert(instance->getTemplateInstantiationPattern());
    for (const clang::Decl* declaration : unit.topLevelDeclarations())
      if (unit.isUserCode(declaration->getLocation())) TraverseDecl(declaration);
  }

  bool has(const WrittenName& name) const { return locations_.contains(name.location); }

  bool TraverseDecl(const clang::Decl* declaration) override {
    return failedPatterns_.contains(declaration) ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseRecoveryExpr(const clang::RecoveryExpr*) override { return true; }
  bool TraverseCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* launch) override {
    return launch->containsErrors() ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseCUDAKernelCallExpr(launch);
  }
  bool TraverseCallExpr(const clang::CallExpr* call) override {
    return call->containsErrors() || clang::ConstDynamicRecursiveASTVisitor::TraverseCallExpr(call);
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr* name) override { return note(name->getLocation()); }
  bool VisitOverloadExpr(const clang::OverloadExpr* name) override { return note(name->getNameLoc()); }
  bool VisitNamedDecl(const clang::NamedDecl* named) override { return note(named->getLocation()); }

private:
  bool note(clang::SourceLocation location) {
    locations_.insert(location);
    return true;
  }

  llvm::DenseSet<const clang::Decl*> failedPatterns_;
  llvm::DenseSet<clang::SourceLocation> locations_;
};

} // namespace

std::vector<DroppedLaunch> droppedLaunchesOf(ParsedUnit& unit, llvm::ArrayRef<EmittedKernel> kernels) {
  if (unit.errors().empty()) return {};
  llvm::StringSet<> kernelNames;
  for (const EmittedKernel& kernel : kernels)
    kernelNames.insert(llvm::StringRef(kernel.name).split('<').first);
  const SoundNames sound(unit);
  std::vector<DroppedLaunch> dropped;
  for (const WrittenLaunch& launch : unit.writtenLaunches()) {
    const auto kernel = llvm::find_if(launch.names, [&](const WrittenName& name) {
      return kernelNames.contains(name.identifier->getName());
    });
    if (kernel != launch.names.end() && unit.isUserCode(launch.location) && !sound.has(*kernel))
      dropped.push_back({kernel->identifier->getName().str(), unit.positionOf(kernel->location)});
  }
  return dropped;
}

} // namespace cudalint
