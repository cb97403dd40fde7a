// New code made from the user's own text.
#pragma once

#include "checks/fixes/support/Patch.h"

namespace cudalint {

/// Nodes, and what is to stand in their places.
using Substitutions = std::vector<std::pair<const SyntaxNode*, std::string>>;

/// The text from the start of `first` to `end`, with the substitutions that lie in it. Later lines lose the
/// indentation of the first, as `Patch::surround` expects. A node that is not written out voids the patch.
std::string textWith(const SyntaxNode& first, size_t end, Substitutions substitutions, Patch& patch);
std::string textWith(const SyntaxNode& node, Substitutions substitutions, Patch& patch);

/// `i < n && j < m` for `i >= n || j >= m`. Each operand's text comes from `textOf`.
std::string negationOf(const SyntaxNode& condition,
                       llvm::function_ref<std::string(const SyntaxNode&)> textOf);

/// The operands of a chain of that operator, through parentheses; or the expression itself.
Nodes operandsOf(const SyntaxNode& expression, llvm::StringRef operation);

/// `float` for `const float* __restrict__ v`, as the declaration spells it; empty if that is not plain.
std::string elementTypeOf(const SyntaxNode& variable);

} // namespace cudalint
