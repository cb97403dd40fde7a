#pragma once

#include "frontend/setup/CompileSetup.h"
#include "model/results/LintResult.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>

namespace cudalint {

/// By mangled name.
using ResourceTable = std::map<std::string, KernelResources>;

/// The compiler of the toolkit that the user chose, by --cuda-path or in the environment. A toolkit that only
/// a compilation database leads to is never used, since a repository can write one.
llvm::Expected<std::string> findNvcc(llvm::StringRef cudaPath);

/// Compiles the unit with the program `nvcc`, for what its assembler says of each kernel.
llvm::Expected<ResourceTable> measureResources(llvm::StringRef nvcc, const CompileSetup& setup);

/// Reads the output of `ptxas -v`.
ResourceTable parsePtxasLog(llvm::StringRef log);

/// Looks a kernel up by the name of its IR function. Clang and nvcc mangle a kernel differently if it is
/// static or in an anonymous namespace.
std::optional<KernelResources> findResources(const ResourceTable& table, llvm::StringRef clangName);

} // namespace cudalint
