// The user's text and its place, also where macros are involved.
#pragma once

#include "frontend/parse/ParsedUnit.h"

namespace clang {
class Expr;
} // namespace clang

namespace cudalint {

/// The whole macro call, for what is spelled inside a macro's definition.
Range rangeOf(clang::SourceRange tokens, ParsedUnit& unit);

/// On one line.
std::string textOf(clang::SourceRange tokens, ParsedUnit& unit);

/// Cut to a length that fits a message. From a macro's body too.
std::string briefTextOf(const clang::Expr& expression, ParsedUnit& unit);

} // namespace cudalint
