#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// The user's functions that no check can have looked at: device functions that are not among `reached`, and
/// host templates that were never instantiated.
std::vector<Range> unseenFunctionsOf(ParsedUnit& unit, llvm::ArrayRef<const clang::Decl*> reached);

} // namespace cudalint
