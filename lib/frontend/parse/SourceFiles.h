#pragma once

#include "frontend/setup/CompileSetup.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {

class FileLog;

/// Where the embedded headers appear.
inline constexpr llvm::StringLiteral embeddedRoot = "/cudalint-include/";

/// A file that is not on the disk. Its bytes are not copied, and need no NUL after them.
struct MemoryFile {
  std::string path;
  llvm::StringRef bytes;
};

/// The disk, with `setup.overlay` in place. Pipes, devices and files past the limit on size cannot be opened.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeDisk(const CompileSetup& setup);

/// The files as Clang sees them: the disk, the embedded headers and `others`, with the user's decoded and
/// repaired. `log`, if there is one, gets what is asked of the disk.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeSourceFiles(const CompileSetup& setup,
                                                                llvm::StringRef resourceDirectory,
                                                                llvm::ArrayRef<MemoryFile> others,
                                                                FileLog* log);

/// An open file with other contents than the one that `original` describes.
std::unique_ptr<llvm::vfs::File> fileHolding(std::string bytes, const llvm::vfs::Status& original);

bool isBelowAny(llvm::StringRef path, llvm::ArrayRef<std::string> prefixes);

} // namespace cudalint
