#pragma once

#include "model/host/Host.h"

namespace cudalint {

/// What a config says of a size that the source leaves open.
struct StatedSize {
  /// The kernels or host functions that it holds in: a name or a glob.
  std::string scope;
  std::string name;
  std::optional<int64_t> least;
  std::optional<int64_t> most;
  std::optional<int64_t> multipleOf;
};

/// An instantiation also goes by its template's name.
bool isNamed(llvm::StringRef function, llvm::StringRef pattern);

/// Those that hold in one of the functions.
std::vector<StatedSize> sizesStatedFor(llvm::ArrayRef<std::string> functions,
                                       llvm::ArrayRef<StatedSize> sizes);

/// What the sizes say of the variables within `terms`. Marks the symbols that get an upper bound.
std::vector<Term> factsFrom(llvm::ArrayRef<StatedSize> sizes, llvm::ArrayRef<Term> terms,
                            llvm::MutableArrayRef<Symbol> symbols);

} // namespace cudalint
