#pragma once

#include "frontend/parse/ParsedUnit.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// The function definitions in user code, in source order, with instantiations but without lambdas.
std::vector<const clang::FunctionDecl*> userFunctionsOf(ParsedUnit& unit);

bool runsOnHost(const clang::FunctionDecl& function);

/// Only by the user's own `__global__` or `__device__`.
bool runsOnDevice(const clang::FunctionDecl& function);

} // namespace cudalint
