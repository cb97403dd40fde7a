#include "frontend/parse/LinkedUnits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

bool hasSymbol(const clang::ValueDecl& declaration) {
  return !declaration.isInvalidDecl() && !declaration.isTemplated() &&
         !declaration.getType()->containsErrors() && !declaration.getType()->isUndeducedType() &&
         declaration.isExternallyVisible();
}

/// A file in C is parsed as C++ too, and keeps its plain names all the same.
std::string linkNameOf(const clang::ValueDecl& declaration, const ParsedUnit& unit) {
  return unit.setup().file.ends_with(".c") ? declaration.getNameAsString() : symbolOf(declaration);
}

void parseFrom(llvm::ArrayRef<CompileSetup> rest, const CompileSetup& own, const ParseAids& aids,
               std::vector<ParsedUnit*>& parsed, llvm::function_ref<void(llvm::ArrayRef<ParsedUnit*>)> use) {
  if (rest.empty()) return use(parsed);
  CompileSetup setup = rest.front();
  setup.architecture = own.architecture;
  setup.overlay = own.overlay;
  bool isParsed = false;
  const auto goOn = [&](ParsedUnit& unit) {
    isParsed = true;
    parsed.push_back(&unit);
    parseFrom(rest.drop_front(), own, aids, parsed, use);
  };
  llvm::consumeError(parseUnit(setup, goOn, aids));
  if (!isParsed) parseFrom(rest.drop_front(), own, aids, parsed, use);
}

} // namespace

std::string symbolOf(const clang::ValueDecl& declaration) {
  return clang::ASTNameGenerator(declaration.getASTContext()).getName(&declaration);
}

LinkedUnits::LinkedUnits(ParsedUnit& own, llvm::ArrayRef<ParsedUnit*> companions) : units_{&own} {
  llvm::append_range(units_, companions);
  if (companions.empty()) return;
  for (ParsedUnit* unit : units_)
    for (const clang::Decl* declaration : unit->topLevelDeclarations())
      if (unit->isUserCode(declaration->getLocation())) addExports(*declaration);
}

void LinkedUnits::addExports(const clang::Decl& declaration) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
    for (const clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
      addExports(*member);
  if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration))
    for (const clang::FunctionDecl* instance : generic->specializations())
      addExports(*instance);
  if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
    for (const clang::CXXMethodDecl* method : instance->methods())
      addExports(*method);

  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  const clang::ValueDecl* definition = nullptr;
  if (function != nullptr && !function->isInlined()) definition = function->getDefinition();
  if (variable != nullptr && !variable->isInline()) definition = variable->getDefinition();
  if (definition == nullptr || !hasSymbol(*definition)) return;
  auto& namesakes = exportsByName_[definition->getNameAsString()];
  if (llvm::is_contained(namesakes, definition)) return;
  namesakes.push_back(definition);
  exports_.push_back(definition);
}

std::vector<const clang::ValueDecl*> LinkedUnits::exportsOf(const ParsedUnit& unit) const {
  std::vector<const clang::ValueDecl*> exports = exports_;
  llvm::erase_if(exports, [&](const clang::ValueDecl* each) { return &of(*each) != &unit; });
  return exports;
}

ParsedUnit& LinkedUnits::of(const clang::Decl& declaration) const {
  for (ParsedUnit* unit : llvm::drop_begin(units_))
    if (&unit->context() == &declaration.getASTContext()) return *unit;
  return own();
}

// A statement does not know its AST, but it lies in that AST's arena.
ParsedUnit& LinkedUnits::of(const clang::Stmt& statement) const {
  for (ParsedUnit* unit : llvm::drop_begin(units_))
    if (unit->context().getAllocator().identifyObject(&statement)) return *unit;
  return own();
}

Position LinkedUnits::positionOf(const clang::Decl& declaration) const {
  return of(declaration).positionOf(declaration.getLocation());
}

Position LinkedUnits::positionOf(const clang::Stmt& statement) const {
  return of(statement).positionOf(statement.getBeginLoc());
}

bool LinkedUnits::isUserCode(const clang::Decl& declaration) const {
  return of(declaration).isUserCode(declaration.getLocation());
}

bool LinkedUnits::isUserFile(llvm::StringRef path) const {
  return llvm::any_of(units_, [&](const ParsedUnit* unit) { return unit->isUserFile(path); });
}

const clang::ValueDecl* LinkedUnits::linked(const clang::ValueDecl& declaration) const {
  if (exports_.empty()) return nullptr;
  const auto [known, isNew] = links_.try_emplace(declaration.getCanonicalDecl());
  if (!isNew || !hasSymbol(declaration) || !isUserCode(*declaration.getCanonicalDecl())) return known->second;
  auto candidates = exportsByName_.lookup(declaration.getNameAsString());
  llvm::erase_if(candidates, [&](const clang::ValueDecl* each) {
    return each->getKind() != declaration.getKind() ||
           linkNameOf(*each, of(*each)) != linkNameOf(declaration, of(declaration));
  });
  if (candidates.size() == 1 || (!candidates.empty() && isOwn(*candidates.front())))
    known->second = candidates.front();
  return known->second;
}

const clang::FunctionDecl* LinkedUnits::definitionOf(const clang::FunctionDecl& function) const {
  if (const clang::FunctionDecl* definition = function.getDefinition()) return definition;
  return llvm::cast_or_null<clang::FunctionDecl>(linked(function));
}

const clang::VarDecl& LinkedUnits::identityOf(const clang::VarDecl& variable) const {
  const bool isCommon = variable.isInline() || variable.isStaticLocal();
  if (units_.size() == 1 || (variable.getDefinition() != nullptr && !isCommon) || !hasSymbol(variable))
    return variable; // NOLINT(bugprone-return-const-ref-from-parameter): no declaration is a temporary
  if (const clang::ValueDecl* definition = isCommon ? nullptr : linked(variable))
    return *llvm::cast<clang::VarDecl>(definition);
  return *commonVariables_.try_emplace(symbolOf(variable), &variable).first->second;
}

void parseCompanions(const CompileSetup& setup, const ParseAids& aids,
                     llvm::function_ref<void(llvm::ArrayRef<ParsedUnit*>)> use) {
  std::vector<ParsedUnit*> parsed;
  parseFrom(setup.companions, setup, aids, parsed, use);
}

} // namespace cudalint
