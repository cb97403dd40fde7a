// Turns "lint these files" into the translation units to parse. It reads files, and runs no program.
#pragma once

#include "frontend/setup/CompileCommand.h"
#include "frontend/setup/CompileSetup.h"
#include "support/Cache.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// Relative paths, those in `flags` too, start at the working directory.
struct PlanOptions {
  /// -p: a compilation database or its directory. Empty: look for one near each file.
  std::string database;
  /// What follows `--`, in nvcc's or Clang's spelling. They are added to the database's flags.
  std::vector<std::string> flags;
  /// --arch.
  std::optional<Architecture> architecture;
  /// --cuda-path: a directory or `none`. Empty: look for a toolkit.
  std::string cudaPath;
  /// From configs: they come after the database's flags and before `flags`.
  std::vector<CompileCommand> configFlags;
};

struct InputFile {
  std::string path;
  /// The file's bytes, where they do not come from the disk.
  std::optional<std::string> contents;
};

struct PlannedUnit {
  CompileSetup setup;
  /// The inputs that this unit lints, as absolute paths: `setup.file` if it is one, and those it includes.
  std::vector<std::string> covers;
  /// An includer, or the headers of one, are parsed only for the sake of `covers`: report on those alone.
  bool isIncluderOnly = false;
};

struct Plan {
  std::vector<PlannedUnit> units;
  /// For inputs that are linted only through includers, where an `#if` may hide their kernels. Run each of
  /// these in whose `setup.file` the `units` met no kernel.
  std::vector<PlannedUnit> fallbacks;
  std::vector<std::string> remarks;
  /// Unreadable inputs, which get no unit, and broken databases that the search came upon.
  std::vector<std::string> failures;
};

/// Fails if an option is wrong: the database is missing or broken, or `cudaPath` holds no toolkit.
llvm::Expected<Plan> planUnits(llvm::ArrayRef<InputFile> inputs, const PlanOptions& options,
                               const Cache* cache = nullptr);

/// The files that a database (or the one in that directory) compiles as CUDA: absolute, sorted, each once.
llvm::Expected<std::vector<std::string>> cudaFilesInDatabase(llvm::StringRef database);

} // namespace cudalint
