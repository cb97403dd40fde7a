#pragma once

#include "frontend/setup/CompileSetup.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

struct ToolkitChoice {
  /// Absent: use the built-in declarations.
  std::optional<Toolkit> toolkit;
  /// Why a toolkit that the user may expect was passed over.
  std::vector<std::string> remarks;
};

/// Obeys --cuda-path, which is a directory or `none`. Fails if the directory holds no toolkit.
llvm::Expected<ToolkitChoice> toolkitNamed(llvm::StringRef cudaPath);

/// The first usable toolkit of: CUDA_HOME, CUDA_PATH, `buildRoot` (the database's, or empty), nvcc on PATH,
/// the active conda or Python environment, the usual places.
ToolkitChoice searchToolkit(llvm::StringRef buildRoot);

/// The installation that an nvcc belongs to.
std::string toolkitRootOf(llvm::StringRef nvcc);

/// Whether it is a header directory of some toolkit.
bool isToolkitIncludeDirectory(llvm::StringRef directory);

} // namespace cudalint
