#pragma once

#include "frontend/setup/Workspace.h"

namespace cudalint {

/// Whether its name says that the file is meant to be included.
bool isHeader(llvm::StringRef file);

/// Whether it is a program, or the build compiles it. What includes such a file may well hide a part of it.
bool standsAlone(llvm::StringRef canonicalFile, Workspace& workspace);

/// The .cu file of the project that is best parsed in order to lint a header or a fragment; null if none
/// includes it.
const Compilation* findIncluder(llvm::StringRef canonicalFile, Workspace& workspace);

} // namespace cudalint
