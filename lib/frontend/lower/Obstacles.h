// Puts a compile error into words that name its cause and its cure.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Clang's message; but for an unknown name, first the missing header that may have declared it.
std::string causeOf(const CompileError& error, llvm::ArrayRef<MissingHeader> missing);

std::string cureFor(const CompileError& error, llvm::ArrayRef<MissingHeader> missing);

} // namespace cudalint
