#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// Splits as a POSIX shell does, but expands nothing. `&&`, `||`, `;` and `|` become words of their own.
std::vector<std::string> splitShellWords(llvm::StringRef text);

/// One run of a compiler, without the launchers and other commands around it.
struct CompileCommand {
  std::string directory;
  /// Empty for flags that were given without one.
  std::string compiler;
  std::vector<std::string> arguments;

  /// Picks the command that compiles `file` out of a shell line that starts in `directory`.
  static CompileCommand within(llvm::ArrayRef<std::string> words, llvm::StringRef directory,
                               llvm::StringRef file);

  bool isNvcc() const;
  /// Whether `-x` names CUDA as the language.
  bool selectsCuda() const;
};

} // namespace cudalint
