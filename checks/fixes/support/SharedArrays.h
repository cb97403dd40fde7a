// How a kernel names the elements of a shared array, for the fixes that move them.
#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// The shared variable that the access goes to, or null.
const SyntaxNode* sharedVariableOf(const MeasuredAccess& measured, const CheckContext& context);

/// Whether its kernel, or what that calls, has another name for the dynamic shared memory.
bool hasOtherView(const SyntaxNode& array);

/// The element that a use of an array names; null if it takes a row, or the array as a whole.
const SyntaxNode* elementAt(const SyntaxNode& use, size_t dimensions);

/// Every element that the kernel names of its own array. The audit fails on any other use. An element's
/// address may only go to an atomic, or be cast to a vector's and used at once.
Nodes auditElements(const SyntaxNode& array, size_t dimensions, Audit& audit);

/// Whether elements may move by multiples of that step. A run does not tell: it may never get to a vector, or
/// read only one member.
bool keepsVectorsWhole(const Nodes& elements, uint64_t stepBytes);

} // namespace cudalint
