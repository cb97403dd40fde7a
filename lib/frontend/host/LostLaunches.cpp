#include "frontend/host/LostLaunches.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

llvm::StringRef reasonFor(HostObstacle obstacle) {
  switch (obstacle) {
  case HostObstacle::StepLimit: return "the host code before it passes the limit on steps";
  case HostObstacle::EventLimit: return "the host code before it passes the limit on launches and copies";
  case HostObstacle::CallDepth: return "the calls that lead to it pass the limit on depth";
  case HostObstacle::Goto: return "it is reached by a 'goto' backwards or into a block";
  case HostObstacle::Catch: return "it is reached through a 'catch'";
  }
  llvm_unreachable("unknown obstacle");
}

/// Last first, for a stack. Of a generic lambda, these are the bodies of its instantiations.
llvm::SmallVector<const clang::Stmt*> childrenOf(const clang::Stmt& statement) {
  llvm::SmallVector<const clang::Stmt*> children(statement.children());
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&statement); lambda && lambda->isGenericLambda()) {
    llvm::erase(children, lambda->getBody());
    if (const clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
      for (const clang::FunctionDecl* instance : generic->specializations())
        children.push_back(instance->getBody());
  }
  llvm::erase(children, nullptr);
  std::ranges::reverse(children);
  return children;
}

/// The evaluator leaves out a part of these only if no path leads to it, or else it says so.
bool decidesWhatRuns(const clang::Stmt& statement) {
  const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
  return !llvm::isa<clang::Expr, clang::DeclStmt>(statement) || (operation && operation->isLogicalOp()) ||
         llvm::isa<clang::AbstractConditionalOperator, clang::StmtExpr>(statement);
}

/// Null where the pointer's type does not tell, as with `cudaLaunchKernel`.
clang::QualType kernelTypeOf(const clang::CallExpr& site, const LinkedUnits& units) {
  for (const clang::Expr* operand : kernelOperandsOf(site, units))
    if (const clang::QualType type = operand->getType(); type->isFunctionPointerType())
      return type->getPointeeType();
  return {};
}

/// Each with the places that take its address.
using AddressedKernels = llvm::MapVector<const clang::FunctionDecl*, llvm::SmallVector<const clang::Stmt*>>;

class AddressedKernelCollector : public clang::DynamicRecursiveASTVisitor {
public:
  explicit AddressedKernelCollector(const LinkedUnits& units) : units_(units) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCallExpr(clang::CallExpr* call) override {
    for (const clang::Expr* operand : kernelOperandsOf(*call, units_))
      harmless_.insert(operand->IgnoreParenCasts());
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* reference) override {
    if (const clang::FunctionDecl* kernel = kernelNamedBy(*reference);
        kernel && !harmless_.contains(reference))
      kernels[kernel->getCanonicalDecl()].push_back(reference);
    return true;
  }

  AddressedKernels kernels;

private:
  const LinkedUnits& units_;
  llvm::DenseSet<const clang::Expr*> harmless_;
};

struct Visit {
  const clang::Stmt* statement = nullptr;
  /// The innermost code that holds it and was entered, which may be itself.
  const clang::Stmt* around = nullptr;
  bool isCutShort = false;
  bool isCompiledOut = false;
};

class LossFinder {
public:
  LossFinder(const HostProgram& program, const HostCoverage& coverage)
      : program_(program), coverage_(coverage) {}

  std::vector<LostLaunch> run() {
    for (const auto& [statement, obstacle] : coverage_.skipped)
      loseAllReachedFrom(*statement, reasonFor(obstacle));
    for (const clang::CallExpr* site : program_.unresolvedLaunches) {
      const auto recorded = program_.reachedLaunches.find(site);
      for (const unsigned kernel : kernelsOf(*site))
        if ((recorded == program_.reachedLaunches.end() || !recorded->second.contains(kernel)) &&
            !kernelsAddressedInDeadCode().contains(kernel))
          add(kernel, *site, "it goes through a pointer whose value is not known");
    }
    for (const auto& [function, node] : program_.graph.nodes())
      if (!node.launches.empty() && node.leadsToOwnUnit) loseUnexplained(*function->getBody());
    return std::move(lost_);
  }

private:
  const AddressedKernels& addressedKernels() {
    if (!addressed_) {
      AddressedKernelCollector collector(program_.units);
      for (clang::Decl* declaration : program_.units.own().topLevelDeclarations())
        if (program_.units.isUserCode(*declaration)) collector.TraverseDecl(declaration);
      addressed_ = std::move(collector.kernels);
    }
    return *addressed_;
  }

  bool isPassedBy(const Visit& visit) const {
    return visit.around && decidesWhatRuns(*visit.around) && !visit.isCutShort &&
           !searched_.contains(visit.statement);
  }

  /// No pointer holds an address that only dead code takes.
  const llvm::DenseSet<unsigned>& kernelsAddressedInDeadCode() {
    if (addressedInDeadCode_) return *addressedInDeadCode_;
    llvm::DenseSet<const clang::Stmt*> dead;
    for (const clang::FunctionDecl* function : llvm::make_first_range(program_.graph.nodes()))
      walk(*function->getBody(), [&](const Visit& visit) {
        if (llvm::isa<clang::DeclRefExpr>(visit.statement) && (visit.isCompiledOut || isPassedBy(visit)))
          dead.insert(visit.statement);
      });
    addressedInDeadCode_.emplace();
    for (const auto& [kernel, references] : addressedKernels())
      if (const std::optional<unsigned> index = program_.indexOf(*kernel);
          index && llvm::all_of(references, [&](const clang::Stmt* each) { return dead.contains(each); }))
        addressedInDeadCode_->insert(*index);
    return *addressedInDeadCode_;
  }

  /// The one that it names, or else each that fits its pointer and has its address taken.
  std::vector<unsigned> kernelsOf(const clang::CallExpr& site) {
    for (const clang::Expr* operand : kernelOperandsOf(site, program_.units)) {
      if (const clang::FunctionDecl* named = kernelNamedBy(*operand)) {
        const std::optional<unsigned> index = program_.indexOf(*named);
        return index ? std::vector{*index} : std::vector<unsigned>();
      }
    }
    const clang::QualType wanted = kernelTypeOf(site, program_.units);
    std::vector<unsigned> kernels;
    for (const clang::FunctionDecl* kernel : llvm::make_first_range(addressedKernels()))
      if (const std::optional<unsigned> index = program_.indexOf(*kernel);
          index && (wanted.isNull() || kernel->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(
                                           kernel->getType(), wanted)))
        kernels.push_back(*index);
    return kernels;
  }

  void add(unsigned kernel, const clang::CallExpr& site, llvm::StringRef reason) {
    Position position = program_.units.positionOf(site);
    if (told_.emplace(kernel, position).second)
      lost_.push_back(
          {kernel,
           {.reason = ("a launch was not examined: " + reason).str(), .position = std::move(position)}});
  }

  void lose(const clang::CallExpr& site, llvm::StringRef reason) {
    for (const unsigned kernel : kernelsOf(site))
      add(kernel, site, reason);
  }

  const clang::CallExpr* asLaunch(const clang::Stmt& statement) const {
    const auto* call = dyn_cast<clang::CallExpr>(&statement);
    return call && !call->isInstantiationDependent() && isLaunch(*call, program_.units) ? call : nullptr;
  }

  const clang::Stmt* deadArmOf(const clang::Stmt& statement) const {
    const auto* choice = dyn_cast<clang::IfStmt>(&statement);
    bool holds = false;
    if (!choice || !choice->getCond() || choice->getCond()->isValueDependent() ||
        !choice->getCond()->EvaluateAsBooleanCondition(holds, program_.units.of(statement).context()))
      return nullptr;
    return holds ? choice->getElse() : choice->getThen();
  }

  void loseAllReachedFrom(const clang::Stmt& start, llvm::StringRef reason) {
    for (llvm::SmallVector<const clang::Stmt*> pending{&start}; !pending.empty();) {
      const clang::Stmt& statement = *pending.pop_back_val();
      if (!searched_.insert(&statement).second) continue;
      if (const clang::CallExpr* site = asLaunch(statement)) lose(*site, reason);
      const clang::FunctionDecl* named = functionNamedBy(statement);
      const clang::FunctionDecl* callee = named ? program_.units.definitionOf(*named) : nullptr;
      if (callee && !callee->hasAttr<clang::CUDAGlobalAttr>() && program_.units.isUserCode(*callee) &&
          callee->getBody())
        pending.push_back(callee->getBody());
      const clang::Stmt* dead = deadArmOf(statement);
      for (const clang::Stmt* child : childrenOf(statement))
        if (child != dead) pending.push_back(child);
    }
  }

  void walk(const clang::Stmt& body, llvm::function_ref<void(const Visit&)> visitor) const {
    for (llvm::SmallVector<Visit> pending{{&body}}; !pending.empty();) {
      Visit visit = pending.pop_back_val();
      if (coverage_.entered.contains(visit.statement)) visit.around = visit.statement;
      visit.isCutShort |= coverage_.cutShort.contains(visit.statement);
      visitor(visit);
      const clang::Stmt* dead = deadArmOf(*visit.statement);
      for (const clang::Stmt* child : childrenOf(*visit.statement))
        pending.push_back({child, visit.around, visit.isCutShort, visit.isCompiledOut || child == dead});
    }
  }

  void loseUnexplained(const clang::Stmt& body) {
    walk(body, [&](const Visit& visit) {
      const clang::CallExpr* site = asLaunch(*visit.statement);
      if (!site || visit.around == site || visit.isCompiledOut) return;
      if (visit.isCutShort)
        lose(*site, "the loop around it passes the limit on steps");
      else if (llvm::isa_and_nonnull<clang::LambdaExpr>(visit.around))
        lose(*site, "it is in a lambda whose call was not found");
      else if (!visit.around || !decidesWhatRuns(*visit.around))
        lose(*site, "the host code around it was not followed");
    });
  }

  const HostProgram& program_;
  const HostCoverage& coverage_;
  std::optional<AddressedKernels> addressed_;
  std::optional<llvm::DenseSet<unsigned>> addressedInDeadCode_;
  llvm::DenseSet<const clang::Stmt*> searched_;
  std::set<std::pair<unsigned, Position>> told_;
  std::vector<LostLaunch> lost_;
};

} // namespace

std::vector<LostLaunch> findLostLaunches(const HostProgram& program, const HostCoverage& coverage) {
  return LossFinder(program, coverage).run();
}

} // namespace cudalint
