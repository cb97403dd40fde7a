#pragma once

#include "model/source/Syntax.h"

namespace cudalint {

struct IncludeLine {
  const SyntaxFile* file;
  size_t offset;
  /// Without its directories; empty unless it stands in quotes.
  llvm::StringRef name;
};

/// Fills in the tokens and branches of every file of the tree, and the macros that any branch defines.
std::vector<IncludeLine> readDirectives(SyntaxTree& tree);

} // namespace cudalint
