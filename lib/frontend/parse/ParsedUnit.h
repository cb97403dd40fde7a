#pragma once

#include "frontend/parse/Preamble.h"
#include "model/source/Position.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace clang {
class ASTContext;
class CompilerInstance;
class Decl;
class IdentifierInfo;
} // namespace clang

namespace cudalint {

struct CompileError {
  clang::SourceLocation location;
  std::string message;
  /// The innermost function being instantiated when the error arose, if any.
  const clang::Decl* instantiation = nullptr;
  /// The innermost template instantiation of any kind: a function, a class, a variable, an alias.
  const clang::Decl* entity = nullptr;
  /// The place outside all templates that asked for those instantiations; `location` if there were none.
  clang::SourceLocation origin;
};

/// A `__global__` function with a body, as the tokens show it, whatever the parser made of them.
struct WrittenKernel {
  std::string name;
  clang::SourceLocation nameLocation;
  /// From `__global__` to the body's opening brace.
  clang::SourceRange header;
};

/// An identifier among the preprocessed tokens.
struct WrittenName {
  const clang::IdentifierInfo* identifier = nullptr;
  clang::SourceLocation location;
};

/// A `<<<`, or a call of the runtime's functions that launch, among the preprocessed tokens.
struct WrittenLaunch {
  /// Of the `<<<`, or of the function's name.
  clang::SourceLocation location;
  /// The identifiers of its statement that may be the kernel's name, the likeliest first.
  std::vector<WrittenName> names;
};

struct MissingHeader {
  /// As written between the quotes or angle brackets.
  std::string name;
  Position includedAt;
};

/// One device-side parse, while its Sema is still alive. Host functions of system headers have no bodies,
/// unless they are constexpr or belong to cuda_runtime.h.
class ParsedUnit {
public:
  virtual ~ParsedUnit() = default;

  /// With whatever an earlier attempt showed to be needed.
  virtual const CompileSetup& setup() const = 0;
  virtual clang::CompilerInstance& compiler() = 0;
  virtual clang::ASTContext& context() = 0;
  /// Of a preamble, only the user's: reading them all back would take longer than the parse.
  virtual std::vector<clang::Decl*> topLevelDeclarations() = 0;
  /// Grows if templates are instantiated after the parse.
  virtual const std::vector<CompileError>& errors() const = 0;
  virtual const std::vector<MissingHeader>& missingHeaders() const = 0;
  virtual const std::vector<WrittenKernel>& writtenKernels() const = 0;
  virtual const std::vector<WrittenName>& writtenNames() const = 0;
  virtual const std::vector<WrittenLaunch>& writtenLaunches() const = 0;

  /// False for system, toolkit and built-in headers, and for a project's copy of CUB, Thrust or CUTLASS.
  virtual bool isUserCode(clang::SourceLocation location) const = 0;
  /// The same, for a path as debug information gives it.
  virtual bool isUserFile(llvm::StringRef path) const = 0;
  /// Sorted.
  virtual std::vector<std::string> userFiles() const = 0;
  /// The names by which Clang opened files.
  virtual std::vector<std::string> openedNames() const = 0;
  /// A file's name as Clang opened it, made absolute and free of dots.
  virtual std::string pathOf(llvm::StringRef openedName) const = 0;
  /// The place that debug information gives to `location`, but unmoved by `#line`.
  virtual Position positionOf(clang::SourceLocation location) const = 0;
};

/// Parses and calls `use` once. The parse is repeated only if its errors show that other settings cure them.
/// Fails only if Clang could not be run or the file passes a limit; compile errors are in the unit.
llvm::Error parseUnit(const CompileSetup& setup, llvm::function_ref<void(ParsedUnit&)> use,
                      const ParseAids& aids = {});

} // namespace cudalint
