#pragma once

#include "driver/CheckSelection.h"
#include "driver/LintUnit.h"
#include "driver/fix/Sources.h"
#include "frontend/setup/UnitPlanner.h"
#include "report/OutputOptions.h"

#include <functional>

namespace cudalint {

/// The `index`-th of `count` slices of the files, from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// Relative paths start at the working directory.
struct LintRequest {
  /// Files and directories. With neither these nor `buffers`: the CUDA files of `plan.database`, else the
  /// working directory.
  std::vector<std::string> paths;
  /// Files whose bytes are given, such as standard input. They need not exist on the disk.
  std::vector<InputFile> buffers;
  PlanOptions plan;
  CheckSelection checks;
  /// The launch of kernels whose launch is not in the source.
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  /// Ask the toolkit's compiler for registers and spills.
  bool resources = false;
  /// Zero: one for each core.
  unsigned jobs = 0;
  Shard shard;
};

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

/// Lints, and applies the fixes in memory; no file is written. With `request.buffers`, only those are
/// changed.
llvm::Expected<FixResult> lintAndFix(const LintRequest& request, bool allowsUnsafe,
                                     const LintHooks& hooks = {lintUnit});

/// For printing paths and source text as `lint(request)` saw them. `request` must outlive them.
OutputOptions outputOptionsFor(const LintRequest& request);

} // namespace cudalint
