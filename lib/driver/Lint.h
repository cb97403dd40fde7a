#pragma once

#include "driver/LintUnit.h"
#include "driver/Request.h"
#include "driver/fix/Sources.h"
#include "report/OutputOptions.h"

#include <functional>

namespace cudalint {

struct LintHooks {
  /// Runs in a worker process.
  std::function<LintResult(const CompileSetup&, const UnitOptions&)> lintUnit;
  /// Told how many of the files are done: first when they are known, then after each unit. May be empty.
  std::function<void(size_t done, size_t total)> progress;
};

/// Lints each unit in a forked process, so the caller must have no other threads. The result does not depend
/// on `jobs`. Fails if the request itself is wrong; trouble with one file is among the result's `failures`.
llvm::Expected<LintResult> lint(const LintRequest& request, const LintHooks& hooks = {lintUnit});

struct FixResult {
  /// Of the files as they are after the changes.
  LintResult remaining;
  std::vector<FileChange> changes;
  size_t fixes = 0;
  /// For the caller to count.
  size_t unsavedFiles = 0;
};

/// Lints, and applies the fixes in memory; no file is written. If the request gives texts, only those are
/// changed.
llvm::Expected<FixResult> lintAndFix(const LintRequest& request, bool allowsUnsafe,
                                     const LintHooks& hooks = {lintUnit});

/// For printing paths and source text as `lint(request)` saw them. `request` must outlive them.
OutputOptions outputOptionsFor(const LintRequest& request);

std::string defaultCacheDirectory();

} // namespace cudalint
