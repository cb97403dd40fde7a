// The headers that the binary carries: every file below include/, beside this one.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string_view>

namespace cudalint {

struct EmbeddedHeader {
  /// Relative to include/, such as `builtin/cuda_runtime.h`.
  std::string_view path;
  /// Followed in memory by a NUL, as Clang's lexer needs.
  std::string_view text;
};

llvm::ArrayRef<EmbeddedHeader> embeddedHeaders();

} // namespace cudalint
