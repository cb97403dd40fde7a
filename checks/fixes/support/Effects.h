// What code may do besides yielding a value. Whatever is not recognised counts as doing anything.
#pragma once

#include "checks/fixes/support/Queries.h"

namespace cudalint {

/// A barrier, a fence, a vote or a shuffle; or anything of a library such as CUB.
bool involvesOtherThreads(const SyntaxNode& node);
bool isAtomicCall(const SyntaxNode& node);

/// The node itself, apart from its operands, changes nothing and needs no other thread. A call is so if it
/// takes values and its body changes only its own variables.
bool isEffectless(const SyntaxNode& node);
/// An update of a variable that is the thread's own and lies within `scope`.
bool updatesLocalOf(const SyntaxNode& node, const SyntaxNode& scope);
/// What in a function can be felt outside it.
Nodes outwardEffectsOf(const SyntaxNode& function);

enum class Atomics : uint8_t { Refused, Allowed };

/// Whether an element is only read or written where it is, and nothing learns its address. References are
/// followed, into helpers too.
bool keepsAddressPrivate(const SyntaxNode& element, Atomics atomics);

/// Whether the code or what it calls, in any instantiation, has a node that passes.
bool reaches(const SyntaxNode& code, NodeTest test);

} // namespace cudalint
