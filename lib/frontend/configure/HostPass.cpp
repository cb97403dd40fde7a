#include "frontend/configure/HostPass.h"

#include "frontend/index/Spelling.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include <set>

namespace cudalint {
namespace {

/// Finds the text of the main file's host functions, and of the functions, constants and aliases that they
/// use.
class HostCodeFinder final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit HostCodeFinder(ParsedUnit& unit) : unit_(unit) {}

  std::set<Range> run(const std::string& mainFile) {
    for (const clang::FunctionDecl* function : userFunctionsOf(unit_))
      if (!runsOnDevice(*function) && !function->isConstexpr() &&
          unit_.positionOf(function->getLocation()).file == mainFile)
        used_.insert(function);
    std::set<Range> texts;
    // NOLINTNEXTLINE(modernize-loop-convert): the traversal adds to the list.
    for (size_t at = 0; at < used_.size(); ++at) {
      texts.insert(rangeOf(used_[at]->getSourceRange(), unit_));
      TraverseDecl(used_[at]);
    }
    return texts;
  }

  bool VisitDeclRefExpr(const clang::DeclRefExpr* name) override { return use(*name->getDecl()); }
  bool VisitMemberExpr(const clang::MemberExpr* name) override { return use(*name->getMemberDecl()); }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr* call) override {
    return use(*call->getConstructor());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc name) override { return use(*name.getDecl()); }
  bool VisitOverloadExpr(const clang::OverloadExpr* name) override {
    for (const clang::NamedDecl* candidate : name->decls())
      if (const clang::FunctionDecl* function = candidate->getAsFunction()) use(*function);
    return true;
  }

private:
  bool use(const clang::Decl& declaration) {
    if (!unit_.isUserCode(declaration.getLocation())) return true;
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (runsOnHost(*function) && function->getDefinition() != nullptr)
        used_.insert(function->getDefinition());
    } else if (declaration.getParentFunctionOrMethod() == nullptr) {
      used_.insert(&declaration);
    }
    return true;
  }

  ParsedUnit& unit_;
  llvm::SetVector<const clang::Decl*> used_;
};

/// The macros that those branches define, and the macros that use them.
llvm::StringSet<> macrosChangedBy(const llvm::BitVector& differing, llvm::ArrayRef<Branch> branches) {
  llvm::StringSet<> changed;
  const auto isChanged = [&](llvm::StringRef name) { return changed.contains(name); };
  for (bool grew = true; std::exchange(grew, false);)
    for (const auto [index, branch] : llvm::enumerate(branches))
      for (const MacroDefinition& definition : branch.definitions)
        if (differing[index] || llvm::any_of(definition.body, isChanged))
          grew |= changed.insert(definition.name).second;
  return changed;
}

} // namespace

bool hostPassDiffers(BranchTrials& trials) {
  if (!trials.mentionsArchitecture()) return false;
  const llvm::BitVector& onHost = trials.takenWith({});
  llvm::BitVector differing = trials.takenFor(trials.unit().setup().architecture);
  differing ^= onHost;
  if (differing.none()) return false;
  const llvm::StringSet<> changedMacros = macrosChangedBy(differing, trials.branches());

  // The lines whose meaning differs.
  std::set<std::pair<llvm::StringRef, unsigned>> lines;
  for (const auto [index, branch] : llvm::enumerate(trials.branches())) {
    const auto isMain = [](const CodeToken& token) { return token.text == "main"; };
    if (differing[index] && onHost[index] && (branch.hasLaunch() || llvm::any_of(branch.code, isMain)))
      return true;
    for (const CodeToken& token : branch.code)
      if (differing[index] || (onHost[index] && changedMacros.contains(token.text)))
        lines.emplace(branch.position.file, token.line);
  }
  return !lines.empty() &&
         llvm::any_of(HostCodeFinder(trials.unit()).run(trials.mainFile()), [&](const Range& text) {
           const auto next = lines.lower_bound({text.begin.file, text.begin.line});
           return next != lines.end() && next->first == text.begin.file && next->second <= text.endLine;
         });
}

} // namespace cudalint
