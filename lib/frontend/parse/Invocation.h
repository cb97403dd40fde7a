// What Clang is given for one parse: its options, and the files that it sees.
#pragma once

#include "frontend/parse/Preamble.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace cudalint {

struct Invocation {
  std::shared_ptr<clang::CompilerInvocation> options;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
};

/// `preamble` and `log` may be null, and must outlive the invocation.
llvm::Expected<Invocation> makeInvocation(const CompileSetup& setup, const Preamble* preamble, FileLog* log);

} // namespace cudalint
