#pragma once

#include "frontend/parse/ParsedUnit.h"
#include "model/source/SourceIndex.h"

namespace clang {
class Expr;
} // namespace clang

namespace cudalint {

/// The `double` literal or call among this operation's operands that makes it work in double precision on a
/// `float`, if there is one.
std::optional<Promotion> promotionIn(const clang::Expr& expression, ParsedUnit& unit);

} // namespace cudalint
