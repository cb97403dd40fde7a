// After a brace too many, a function ends early and compiles well, and the rest of its body is errors at file
// scope.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <map>

namespace cudalint {

/// By the place of each such function's name, the first error in the rest of its body.
std::map<clang::SourceLocation, CompileError> functionsThatEndEarly(ParsedUnit& unit);

} // namespace cudalint
