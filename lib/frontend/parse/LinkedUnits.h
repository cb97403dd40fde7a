#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringMap.h>

namespace cudalint {

/// A unit and its companions, joined by their external names as a linker would join them. Each keeps its own
/// AST, so a place or a constant must be asked of the unit that a node is from.
class LinkedUnits {
public:
  LinkedUnits(ParsedUnit& own, llvm::ArrayRef<ParsedUnit*> companions);

  ParsedUnit& own() const { return *units_.front(); }
  /// The own one first.
  llvm::ArrayRef<ParsedUnit*> all() const { return units_; }

  ParsedUnit& of(const clang::Decl& declaration) const;
  ParsedUnit& of(const clang::Stmt& statement) const;
  bool isOwn(const clang::Decl& declaration) const { return &of(declaration) == &own(); }
  Position positionOf(const clang::Decl& declaration) const;
  Position positionOf(const clang::Stmt& statement) const;
  bool isUserCode(const clang::Decl& declaration) const;
  bool isUserFile(llvm::StringRef path) const;

  /// Null if no unit has one, or if several others do.
  const clang::FunctionDecl* definitionOf(const clang::FunctionDecl& function) const;
  /// The one declaration that stands for a variable in all units.
  const clang::VarDecl& identityOf(const clang::VarDecl& variable) const;
  /// The functions and variables with external linkage that a unit defines.
  std::vector<const clang::ValueDecl*> exportsOf(const ParsedUnit& unit) const;

private:
  void addExports(const clang::Decl& declaration);
  const clang::ValueDecl* linked(const clang::ValueDecl& declaration) const;

  std::vector<ParsedUnit*> units_;
  /// Definitions with external linkage, in source order and by their plain names.
  std::vector<const clang::ValueDecl*> exports_;
  llvm::StringMap<llvm::SmallVector<const clang::ValueDecl*, 1>> exportsByName_;
  mutable llvm::DenseMap<const clang::Decl*, const clang::ValueDecl*> links_;
  /// Variables that no unit defines, or that each may: the first declaration that was met.
  mutable llvm::StringMap<const clang::VarDecl*> commonVariables_;
};

/// What a declaration is called in object code.
std::string symbolOf(const clang::ValueDecl& declaration);

/// Parses the companions of a unit, and calls `use` once while they all are alive. One that cannot be parsed
/// is left out.
void parseCompanions(const CompileSetup& setup, const ParseAids& aids,
                     llvm::function_ref<void(llvm::ArrayRef<ParsedUnit*>)> use);

} // namespace cudalint
