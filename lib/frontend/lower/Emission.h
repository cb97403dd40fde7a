#pragma once

#include "frontend/lower/Dependencies.h"

#include <llvm/IR/Module.h>

namespace cudalint {

struct Emission {
  /// Null if code generation reported `error`.
  std::unique_ptr<llvm::Module> module;
  /// One for each kernel asked for; null where Clang emitted no body.
  std::vector<llvm::Function*> functions;
  CompileError error;
};

/// Runs Clang's code generation on kernels, or other device code, that no compile error touches, and on
/// nothing that they do not use.
Emission emit(ParsedUnit& unit, llvm::LLVMContext& context, llvm::ArrayRef<const Reach*> kernels);

} // namespace cudalint
