// Questions about the syntax tree that fixes have in common.
#pragma once

#include "checks/fixes/support/Builds.h"
#include "model/results/Kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

using Nodes = std::vector<const SyntaxNode*>;
using NodeTest = llvm::function_ref<bool(const SyntaxNode&)>;

/// In source order, `root` included.
Nodes findAll(const SyntaxNode& root, NodeTest test);
bool containsAny(const SyntaxNode& root, NodeTest test);
bool isWithin(const SyntaxNode& node, const SyntaxNode& root);
/// The nearest ancestor that passes, or null.
const SyntaxNode* enclosing(const SyntaxNode& node, NodeTest test);
/// The function or global variable that it is in.
const SyntaxNode& rootOf(const SyntaxNode& node);
/// The innermost statement around it that is not a part of a macro.
const SyntaxNode& statementOf(const SyntaxNode& node);

/// Without the parentheses around it; and without casts too.
const SyntaxNode& bare(const SyntaxNode& expression);
const SyntaxNode& core(const SyntaxNode& expression);
/// Its core, followed through variables that never change.
const SyntaxNode& definitionOf(const SyntaxNode& expression);
/// `tile` in `tile[y][x].re`; null if it is not a variable of the user's.
const SyntaxNode* baseVariableOf(const SyntaxNode& access);

bool isStatement(const SyntaxNode& node);
bool isLoop(const SyntaxNode& node);
/// An `if` whose first arm ends in a jump.
bool isEarlyExit(const SyntaxNode& statement);
bool isAssignment(const SyntaxNode& node);
/// An assignment, increment or decrement. Its first child is what changes.
bool isUpdate(const SyntaxNode& node);
/// Whether that use of a variable may change it, now or through an alias: any but those known not to.
bool mayModify(const SyntaxNode& use);
bool isNeverModified(const SyntaxNode& variable);
/// It changes nothing and calls nothing, so it may be evaluated again.
bool isPure(const SyntaxNode& expression);
/// A number that is spelled out, not a macro.
bool isPlainLiteral(const SyntaxNode& node);
/// Ignores spaces and outer parentheses.
bool hasSameText(const SyntaxNode& a, const SyntaxNode& b);

/// Whether a part of it passes, or a part of any value given to a variable that it uses.
bool dependsOn(const SyntaxNode& expression, NodeTest test);
bool dependsOn(const SyntaxNode& expression, const SyntaxNode& variable);
bool dependsOnBuiltin(const SyntaxNode& expression, llvm::StringRef prefix);

/// Of the expression, and of every value given to a variable that it uses.
Variation variationBehind(const SyntaxNode& expression);

/// Whether `variable` is what its name means just before `place`.
bool isInScope(const SyntaxNode& variable, const SyntaxNode& place);
/// Whether a copy of its text, put just before `place`, has the same value in every build.
bool meansTheSameAt(const SyntaxNode& expression, const SyntaxNode& place);

/// Its text, in parentheses unless it binds as tightly as a product; or, for `operandText`, as a name.
std::string factorText(const SyntaxNode& expression);
std::string operandText(const SyntaxNode& expression);

/// The nodes at `position` and at each of the calls that lead there, innermost first.
Nodes pathTo(const Position& position, llvm::ArrayRef<Position> callers, const SyntaxTree& tree);

/// Two statements of the innermost block that holds a node of each path. Null if there is none.
std::pair<const SyntaxNode*, const SyntaxNode*> siblingsHolding(const Nodes& first, const Nodes& second);

} // namespace cudalint
