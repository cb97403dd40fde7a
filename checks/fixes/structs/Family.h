// The variables that hold one array of structs or its copies: all that an argument or a copy links to a
// kernel's parameter.
#pragma once

#include "checks/fixes/support/Audit.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

enum class Holder : uint8_t {
  /// `Particle* p`, which becomes a struct of pointers.
  Pointer,
  /// `std::vector<Particle> p(n)` and `Particle p[N]`, which become a variable for each field.
  Vector,
  Array,
};

struct Family {
  llvm::SetVector<const SyntaxNode*> variables;
  llvm::DenseMap<const SyntaxNode*, Holder> holders;
  /// `p[i].x`.
  Nodes fields;
  /// `p[i] = {a, b, c}`.
  Nodes fillings;
  /// Calls, assignments and deletions that are to be made once for each field.
  llvm::SetVector<const SyntaxNode*> operations;
};

/// `p` in `p`, `&p`, `(void**)&p` and `p.data()`; else null.
const SyntaxNode* arrayNameIn(const SyntaxNode& argument);
/// The index of the argument that counts bytes, for a function that allocates, copies or clears.
std::optional<size_t> sizeArgumentOf(const SyntaxNode& call);
/// The `malloc` or `new[]` under any cast; else null.
const SyntaxNode* allocationIn(const SyntaxNode& value);
bool isNull(const SyntaxNode& value);

/// The audit fails on a use that the family has no place for.
Family familyOf(const SyntaxNode& parameter, const Record& record, Audit& audit);

} // namespace cudalint
