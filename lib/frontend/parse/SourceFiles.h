#pragma once

#include "frontend/setup/CompileSetup.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {

/// Where the embedded headers appear.
inline constexpr llvm::StringLiteral embeddedRoot = "/cudalint-include/";

/// The files as Clang sees them: the disk and the embedded headers, with the user's decoded and repaired.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeSourceFiles(const CompileSetup& setup,
                                                                llvm::StringRef resourceDirectory);

} // namespace cudalint
