#include "frontend/lower/Dependencies.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

const clang::Decl* definitionOf(const clang::Decl* declaration) {
  const clang::Decl* definition = nullptr;
  if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration))
    definition = function->getDefinition();
  else if (const auto* variable = dyn_cast<clang::VarDecl>(declaration))
    definition =
        variable->getDefinition() ? variable->getDefinition() : variable->getInitializingDeclaration();
  else if (const auto* tag = dyn_cast<clang::TagDecl>(declaration))
    definition = tag->getDefinition();
  return definition != nullptr ? definition : declaration;
}

/// The declaration whose text this one was made from.
const clang::Decl& patternOf(const clang::Decl& declaration) {
  const clang::Decl* pattern = nullptr;
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration))
    pattern = function->getTemplateInstantiationPattern();
  else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration))
    pattern = record->getTemplateInstantiationPattern();
  return *(pattern != nullptr ? pattern : &declaration);
}

/// With the template header, if there is one.
clang::SourceRange textOf(const clang::Decl& declaration) {
  const clang::Decl& pattern = patternOf(declaration);
  const clang::Decl* generic = pattern.getDescribedTemplate();
  return (generic != nullptr ? *generic : pattern).getSourceRange();
}

/// An error in a method, say, leaves its class usable.
bool isInSeparateMember(const clang::Decl& declaration, clang::SourceLocation location) {
  const auto* record = dyn_cast<clang::RecordDecl>(&declaration);
  if (record == nullptr) return false;
  const clang::SourceManager& sources = record->getASTContext().getSourceManager();
  return llvm::any_of(record->decls(), [&](const clang::Decl* member) {
    const clang::SourceRange range = member->getSourceRange();
    return !llvm::isa<clang::FieldDecl>(member) && !member->isImplicit() && range.isValid() &&
           sources.isPointWithin(location, range.getBegin(), range.getEnd());
  });
}

/// Lists what one declaration uses directly. It must find all that code generation will ask for.
class UseCollector final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  UseCollector() { ShouldVisitImplicitCode = true; }

  Dependencies::Node collect(const clang::Decl& declaration) {
    isBroken_ = declaration.isInvalidDecl() || patternOf(declaration).isInvalidDecl();
    if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration))
      collectRecord(*record);
    else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration))
      collectVariable(*variable);
    else
      TraverseDecl(&declaration);
    return {{uses_.begin(), uses_.end()}, isBroken_};
  }

  bool VisitDecl(const clang::Decl* declaration) override {
    isBroken_ |= declaration->isInvalidDecl();
    return true;
  }
  bool VisitValueDecl(const clang::ValueDecl* value) override { return useType(value->getType()); }
  bool VisitExpr(const clang::Expr* expression) override {
    isBroken_ |= expression->containsErrors();
    return useType(expression->getType());
  }
  bool VisitTypedefType(const clang::TypedefType* type) override { return use(type->getDecl()); }
  bool VisitUsingType(const clang::UsingType* type) override { return use(type->getDecl()->getTargetDecl()); }
  bool VisitDeclRefExpr(const clang::DeclRefExpr* reference) override {
    return useValue(reference->getDecl());
  }
  bool VisitMemberExpr(const clang::MemberExpr* member) override { return useValue(member->getMemberDecl()); }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr* call) override {
    return use(call->getConstructor());
  }
  bool VisitCXXInheritedCtorInitExpr(const clang::CXXInheritedCtorInitExpr* call) override {
    return use(call->getConstructor());
  }
  bool VisitCXXNewExpr(const clang::CXXNewExpr* allocation) override {
    return use(allocation->getOperatorNew()) && useType(allocation->getAllocatedType());
  }
  bool VisitCXXDeleteExpr(const clang::CXXDeleteExpr* deletion) override {
    return use(deletion->getOperatorDelete()) && useType(deletion->getDestroyedType());
  }
  bool VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr* size) override {
    return useType(size->getTypeOfArgument());
  }
  bool VisitInitListExpr(const clang::InitListExpr* list) override {
    return TraverseStmt(list->getArrayFiller());
  }

private:
  void collectRecord(const clang::CXXRecordDecl& record) {
    if (!record.hasDefinition()) return;
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      useType(base.getType());
      TraverseType(base.getType());
    }
    for (const clang::FieldDecl* field : record.fields()) {
      useType(field->getType());
      if (const clang::TypeSourceInfo* written = field->getTypeSourceInfo())
        TraverseTypeLoc(written->getTypeLoc());
    }
    // These are called without being named.
    for (const clang::CXXMethodDecl* method : record.methods())
      if (method->hasAttr<clang::CUDADeviceAttr>() &&
          (method->isVirtual() || llvm::isa<clang::CXXDestructorDecl>(method)))
        use(method);
  }

  /// Traversal would pass over an instantiation of a variable template.
  void collectVariable(const clang::VarDecl& variable) {
    useType(variable.getType());
    if (const clang::TypeSourceInfo* written = variable.getTypeSourceInfo())
      TraverseTypeLoc(written->getTypeLoc());
    TraverseStmt(variable.getInit());
  }

  bool useValue(const clang::ValueDecl* value) {
    isBroken_ |= value->isInvalidDecl();
    if (llvm::isa<clang::EnumConstantDecl, clang::FieldDecl>(value))
      return use(llvm::cast<clang::Decl>(value->getDeclContext()));
    const auto* variable = dyn_cast<clang::VarDecl>(value);
    if (llvm::isa<clang::FunctionDecl>(value) || (variable != nullptr && !variable->hasLocalStorage()))
      use(value);
    return true;
  }

  bool useType(clang::QualType type) {
    if (type.isNull()) return true;
    isBroken_ |= type->containsErrors();
    return use(type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsTagDecl());
  }

  bool use(const clang::Decl* declaration) {
    if (declaration != nullptr) uses_.insert(definitionOf(declaration));
    return true;
  }

  llvm::SetVector<const clang::Decl*> uses_;
  bool isBroken_ = false;
};

} // namespace

Reach Dependencies::reachOf(const clang::Decl& root) {
  indexNewErrors();
  llvm::SetVector<const clang::Decl*> reached;
  reached.insert(definitionOf(&root));
  const clang::Decl* broken = nullptr;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const clang::Decl& declaration = *reached[i];
    if (const CompileError* error = errorIn(declaration)) return {.error = *error};
    const Node& node = nodeOf(declaration);
    // The search goes on, for the error that broke it.
    if (node.isBroken) broken = &declaration;
    reached.insert_range(node.uses);
  }
  if (broken != nullptr) return {.error = likeliestError(textOf(*broken))};
  return {.declarations = {reached.begin(), reached.end()}};
}

CompileError Dependencies::likeliestError(clang::SourceRange range) {
  indexNewErrors();
  const llvm::ArrayRef<std::size_t> within = errorsWithin(range);
  if (!within.empty()) return unit_.errors()[within.front()];
  if (within.begin() != errorsInText_.data()) return unit_.errors()[*std::prev(within.begin())];
  return {.location = range.getBegin(), .message = "this declaration is invalid"};
}

const Dependencies::Node& Dependencies::nodeOf(const clang::Decl& declaration) {
  const auto [entry, isNew] = nodes_.try_emplace(&declaration);
  Node& node = entry->second;
  if (!isNew) return node;
  node = UseCollector().collect(declaration);
  // In a template, or a function not yet instantiated, names have no meaning yet.
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  const bool isResolved = function != nullptr ? function->hasBody() : llvm::isa<clang::VarDecl>(declaration);
  if (isResolved && !declaration.isTemplated())
    if (const clang::Decl* dropped =
            droppedUses_.findIn(declaration, patternOf(declaration).getSourceRange())) {
      node.uses.push_back(dropped);
      node.isBroken = true;
    }
  return node;
}

const CompileError* Dependencies::errorIn(const clang::Decl& declaration) const {
  const std::vector<CompileError>& errors = unit_.errors();
  if (errors.empty()) return nullptr;
  const clang::Decl& pattern = patternOf(declaration);
  for (const std::size_t index : errorsWithin(textOf(declaration)))
    if (!isInSeparateMember(pattern, errors[index].origin)) return &errors[index];
  const auto own = errorOfInstantiation_.find(declaration.getCanonicalDecl());
  return own != errorOfInstantiation_.end() ? &errors[own->second] : nullptr;
}

llvm::ArrayRef<std::size_t> Dependencies::errorsWithin(clang::SourceRange range) const {
  const llvm::ArrayRef<std::size_t> all = errorsInText_;
  if (range.isInvalid()) return all.take_front(0);
  const clang::SourceManager& sources = unit_.context().getSourceManager();
  const auto* first = llvm::partition_point(all, [&](std::size_t index) {
    return sources.isBeforeInTranslationUnit(unit_.errors()[index].origin, range.getBegin());
  });
  return llvm::ArrayRef(first, all.end()).take_until([&](std::size_t index) {
    return sources.isBeforeInTranslationUnit(range.getEnd(), unit_.errors()[index].origin);
  });
}

void Dependencies::indexNewErrors() {
  const std::vector<CompileError>& errors = unit_.errors();
  const clang::SourceManager& sources = unit_.context().getSourceManager();
  const auto isEarlier = [&](std::size_t left, std::size_t right) {
    return sources.isBeforeInTranslationUnit(errors[left].origin, errors[right].origin);
  };
  for (; indexedErrors_ < errors.size(); ++indexedErrors_) {
    const CompileError& error = errors[indexedErrors_];
    for (const clang::Decl* owner : {error.instantiation, error.entity})
      if (owner != nullptr) errorOfInstantiation_.try_emplace(owner->getCanonicalDecl(), indexedErrors_);
    if (error.instantiation == nullptr && error.origin.isValid())
      errorsInText_.insert(llvm::upper_bound(errorsInText_, indexedErrors_, isEarlier), indexedErrors_);
  }
}

} // namespace cudalint
