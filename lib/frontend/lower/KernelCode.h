#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <memory>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace cudalint {

/// A kernel, or an instantiation of a kernel template, defined in the user's code.
struct EmittedKernel {
  /// Null for a kernel that Clang could not even declare. The template's pattern if none was instantiated.
  const clang::FunctionDecl* declaration = nullptr;
  /// With its template arguments: `reduce<float, 256>`.
  std::string name;
  /// Of the name in the definition.
  Range range;
  /// Null if the kernel cannot be examined.
  llvm::Function* function = nullptr;
  /// If so, why, what would cure it, and where the obstacle is.
  std::string obstacle;
  std::string cure;
  Position obstaclePosition;
  /// For a template that the file never instantiates, the arguments chosen: "T = float, N = 32".
  std::string assumedArguments;
  /// Such a template, for which no arguments were found.
  bool isIdleTemplate = false;
  /// Itself, then the functions, variables and types that it uses, at any depth. Empty if an error is in one.
  std::vector<const clang::Decl*> uses;
};

struct KernelCode {
  /// As Clang emits it for -O1 before any pass, with lines and columns.
  std::unique_ptr<llvm::Module> module;
  /// In source order.
  std::vector<EmittedKernel> kernels;
  /// See UnseenCode.h.
  std::vector<Range> unseenFunctions;
};

/// Lists every kernel, and emits those that no compile error touches.
KernelCode emitKernels(ParsedUnit& unit, llvm::LLVMContext& context);

/// The same list, without any code.
std::vector<EmittedKernel> listKernels(ParsedUnit& unit);

} // namespace cudalint
