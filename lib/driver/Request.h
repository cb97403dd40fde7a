#pragma once

#include "driver/CheckSelection.h"
#include "driver/Inspection.h"
#include "driver/Workers.h"
#include "driver/filter/ChangedLines.h"
#include "frontend/setup/UnitPlanner.h"
#include "gpu/Cards.h"
#include "model/device/Dim3.h"

namespace cudalint {

/// The `index`-th of `count` slices of the files, from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// Relative paths start at the working directory. What it says wins over the configs.
struct LintRequest {
  /// Files and directories. With neither these nor `buffers`: the CUDA files of `plan.database`, else the
  /// working directory.
  std::vector<std::string> paths;
  /// Files whose bytes are given, such as standard input. They need not exist on the disk.
  std::vector<InputFile> buffers;
  /// Unsaved text to read in place of files that are on the disk, without linting them for that.
  std::vector<InputFile> unsaved;
  PlanOptions plan;
  CheckSelection checks;
  /// The launch of kernels whose launch is not in the source.
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  /// For estimates. Null: one that suits each file's architecture.
  const gpu::Card* card = nullptr;
  /// What `main` is given after the program's name.
  std::optional<std::vector<std::string>> programArguments;
  /// Try to prove each kernel free of races and overruns.
  bool proves = false;
  /// Report only what this change touches.
  std::optional<ChangedLines> changes;
  /// Ask the toolkit's compiler for registers and spills.
  bool resources = false;
  /// Try the fixes in memory, as far as that is cheap, to tell which of them would apply.
  bool rehearsesFixes = false;
  Inspection inspection;

  /// Empty: the nearest one above each file.
  std::string config;
  bool ignoresConfigs = false;
  /// Leave out even the named files that a config excludes.
  bool forcesExclude = false;
  std::string baseline;
  /// Put the findings in this baseline instead of reporting them.
  std::string writtenBaseline;

  /// Empty: no cache.
  std::string cacheDirectory;
  /// Zero: one for each core.
  unsigned jobs = 0;
  WorkerLimits limits;
  Shard shard;
};

} // namespace cudalint
