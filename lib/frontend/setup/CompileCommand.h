#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Splits as a POSIX shell does, but expands nothing. `&&`, `||`, `;` and `|` become words of their own.
/// An apostrophe within a name, as in `/home/o'brien`, is no quote. LLVM's tokenizer knows neither those nor
/// that a backslash stays between single quotes.
std::vector<std::string> splitShellWords(llvm::StringRef text);

/// Splits an options file, or the flags for the host's compiler.
std::vector<std::string> splitOptions(llvm::StringRef text, bool isFromWindows);

/// Splits a command as Windows does.
std::vector<std::string> splitWindowsCommand(llvm::StringRef text);

/// Whether it starts with a drive or a network share.
bool isWindowsPath(llvm::StringRef path);

/// With slashes, and with `/C:/` for a drive, so that it is absolute here too.
std::string fromWindowsPath(llvm::StringRef path);

/// A project that was configured in a container or on another machine, or has been moved since.
struct Move {
  std::string from;
  std::string to;

  std::string apply(std::string path) const;
};

/// One run of a compiler, without the launchers and other commands around it.
struct CompileCommand {
  std::string directory;
  /// Empty for flags that were given without one.
  std::string compiler;
  std::vector<std::string> arguments;
  bool isFromWindows = false;
  std::optional<Move> move;

  /// Picks the command that compiles `file` out of a shell line that starts in `directory`.
  static CompileCommand within(llvm::ArrayRef<std::string> words, llvm::StringRef directory,
                               llvm::StringRef file);

  /// Where a path of the command leads on this machine.
  std::string resolve(llvm::StringRef path) const;
  bool isNvcc() const;
  /// Whether `-x` names CUDA as the language, or the compiler is a wrapper that takes all C++ for CUDA.
  bool selectsCuda(llvm::StringRef file) const;
};

} // namespace cudalint
