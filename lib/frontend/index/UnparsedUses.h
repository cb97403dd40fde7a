#pragma once

#include "frontend/index/Directives.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalint {

/// Gives each variable and function an `Unparsed` use for every place where another build may name it: in a
/// branch that was not taken, in an argument that a macro drops, and through a macro with several
/// definitions. `parsed` holds the first characters of the names that the parser did see.
void addUnparsedUses(SyntaxTree& tree, const llvm::DenseSet<const char*>& parsed,
                     llvm::ArrayRef<IncludeLine> includes);

} // namespace cudalint
