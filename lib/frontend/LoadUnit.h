#pragma once

#include "frontend/parse/Preamble.h"
#include "model/device/LoweredKernel.h"
#include "model/results/Unit.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace cudalint {

struct LoadedUnit {
  /// Its kernels have their names and places, and are either skipped or still to be analysed.
  Unit unit;
  /// One for each kernel; without a function for those that are skipped.
  std::vector<LoweredKernel> lowered;
  std::vector<std::string> remarks;
  std::vector<std::string> sourceFiles;
  std::vector<Range> unseenFunctions;
  size_t compileErrors = 0;
};

/// Runs the whole front end, and calls `use` while the IR is alive.
llvm::Error loadUnit(const CompileSetup& setup, llvm::function_ref<void(LoadedUnit&)> use,
                     const ParseAids& aids = {}, bool servesProofs = false);

} // namespace cudalint
