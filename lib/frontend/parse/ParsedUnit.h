#pragma once

#include "frontend/setup/CompileSetup.h"
#include "model/Position.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace clang {
class ASTContext;
class CompilerInstance;
class Decl;
} // namespace clang

namespace cudalint {

struct CompileError {
  clang::SourceLocation location;
  std::string message;
  /// The innermost function being instantiated when the error arose, if any.
  const clang::Decl* instantiation = nullptr;
};

struct MissingHeader {
  /// As written between the quotes or angle brackets.
  std::string name;
  Position includedAt;
};

/// One device-side parse, while its Sema is still alive.
class ParsedUnit {
public:
  virtual ~ParsedUnit() = default;

  virtual clang::CompilerInstance& compiler() = 0;
  virtual clang::ASTContext& context() = 0;
  /// Grows if templates are instantiated after the parse.
  virtual const std::vector<CompileError>& errors() const = 0;
  virtual const std::vector<MissingHeader>& missingHeaders() const = 0;

  /// False for system, toolkit and built-in headers.
  virtual bool isUserCode(clang::SourceLocation location) const = 0;
  /// The same, for a path as debug information gives it.
  virtual bool isUserFile(llvm::StringRef path) const = 0;
  /// The place that debug information gives to `location`, but unmoved by `#line`.
  virtual Position positionOf(clang::SourceLocation location) const = 0;
};

/// Parses once and calls `use`. Fails only if Clang could not be run at all; compile errors are in the unit.
llvm::Error parseUnit(const CompileSetup& setup, llvm::function_ref<void(ParsedUnit&)> use);

} // namespace cudalint
