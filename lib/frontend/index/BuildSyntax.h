#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <functional>

namespace cudalint {

class SyntaxTree;

/// Builds the tree of the user's functions and global variables when first called. `unit` must outlive it.
std::function<const SyntaxTree&()> lazySyntaxOf(ParsedUnit& unit);

} // namespace cudalint
