#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// Writes `parts` to a new file that is named after `temporaryModel`, lets `finish` work on its descriptor,
/// and renames it to `path`. After a failure or an interrupt, `path` is as it was and the new file is gone.
llvm::Error writeAndRename(const std::string& path, const std::string& temporaryModel,
                           llvm::ArrayRef<llvm::StringRef> parts,
                           llvm::function_ref<llvm::Error(int descriptor)> finish = {});

/// The same for a file of the user's: it reaches the disk, and keeps its mode and owner. `path` has no links
/// in it. `confirm` has the last word before the file is replaced.
llvm::Error saveFile(const std::string& path, llvm::StringRef contents,
                     llvm::function_ref<llvm::Error()> confirm = {});

} // namespace cudalint
