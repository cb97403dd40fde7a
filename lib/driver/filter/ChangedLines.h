#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace cudalint {

/// The lines that a unified diff adds, and those on either side of what it removes, as the files now have
/// them.
class ChangedLines {
public:
  /// Its paths start at the working directory or one above it, with or without a prefix such as `b/`.
  static llvm::Expected<ChangedLines> of(llvm::StringRef diff);

  /// By its own place, by a note's, or anywhere in its kernel.
  bool touch(const Finding& finding, llvm::ArrayRef<KernelReport> kernels) const;

private:
  bool touch(const Position& first, unsigned lastLine) const;

  /// By canonical path.
  std::map<std::string, std::set<unsigned>> lines_;
};

} // namespace cudalint
