#include "frontend/lower/DroppedUses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

const clang::Decl& withoutTemplate(const clang::Decl& declaration) {
  const auto* generic = llvm::dyn_cast<clang::TemplateDecl>(&declaration);
  const clang::Decl* templated = generic != nullptr ? generic->getTemplatedDecl() : nullptr;
  return *(templated != nullptr ? templated : &declaration);
}

bool mayServeDevice(const clang::Decl& declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    return function->hasAttr<clang::CUDADeviceAttr>() || function->isConstexpr();
  return !llvm::isa<clang::FieldDecl>(declaration);
}

/// What each name in a declaration declares or refers to.
struct Meanings final : clang::ConstDynamicRecursiveASTVisitor {
  bool VisitNamedDecl(const clang::NamedDecl* named) override { return note(named->getLocation(), named); }
  bool VisitDeclRefExpr(const clang::DeclRefExpr* name) override {
    return note(name->getLocation(), name->getDecl());
  }
  bool VisitMemberExpr(const clang::MemberExpr* name) override {
    return note(name->getMemberLoc(), name->getMemberDecl());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc name) override {
    return note(name.getNameLoc(), name.getDecl());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc name) override { return note(name.getNameLoc(), name.getDecl()); }

  bool note(clang::SourceLocation location, const clang::NamedDecl* meaning) {
    byLocation[location] = meaning;
    return true;
  }

  llvm::DenseMap<clang::SourceLocation, const clang::NamedDecl*> byLocation;
};

bool areOverloads(const clang::NamedDecl& left, const clang::NamedDecl& right) {
  return left.getAsFunction() != nullptr && right.getAsFunction() != nullptr &&
         left.getDeclContext()->getRedeclContext()->Equals(right.getDeclContext()->getRedeclContext());
}

} // namespace

DroppedUses::DroppedUses(ParsedUnit& unit) : unit_(unit) {
  if (unit.errors().empty()) return;
  // A preamble holds nothing invalid.
  collectInvalid(*unit.context().getTranslationUnitDecl());
  llvm::copy_if(unit.writtenNames(), std::back_inserter(suspects_),
                [&](const WrittenName& name) { return invalid_.contains(name.identifier); });
}

void DroppedUses::collectInvalid(const clang::DeclContext& scope) {
  for (const clang::Decl* member : scope.noload_decls()) {
    const clang::Decl& plain = withoutTemplate(*member);
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(member);
    if (named != nullptr && named->getIdentifier() != nullptr && !named->isImplicit() &&
        (member->isInvalidDecl() || plain.isInvalidDecl()) && mayServeDevice(plain))
      invalid_[named->getIdentifier()].push_back(named);
    const auto* inner = llvm::dyn_cast<clang::DeclContext>(&plain);
    if (inner != nullptr && !inner->isFunctionOrMethod()) collectInvalid(*inner);
  }
}

const clang::NamedDecl* DroppedUses::findIn(const clang::Decl& declaration, clang::SourceRange text) const {
  if (suspects_.empty() || text.isInvalid()) return nullptr;
  const clang::SourceManager& sources = unit_.context().getSourceManager();
  const auto first = llvm::partition_point(suspects_, [&](const WrittenName& name) {
    return sources.isBeforeInTranslationUnit(name.location, text.getBegin());
  });
  const auto names =
      llvm::make_range(first, std::find_if(first, suspects_.end(), [&](const WrittenName& name) {
                         return sources.isBeforeInTranslationUnit(text.getEnd(), name.location);
                       }));
  if (names.empty()) return nullptr;
  Meanings meanings;
  meanings.TraverseDecl(&declaration);
  for (const WrittenName& name : names) {
    const clang::NamedDecl* meaning = meanings.byLocation.lookup(name.location);
    for (const clang::NamedDecl* invalid : invalid_.at(name.identifier))
      if (meaning == nullptr || (meaning != &declaration && areOverloads(*meaning, *invalid))) return invalid;
  }
  return nullptr;
}

} // namespace cudalint
