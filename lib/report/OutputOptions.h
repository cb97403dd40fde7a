#pragma once

#include "model/source/Position.h"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// The UTF-8 text of a file as it was linted, or nothing if it cannot be read.
using SourceReader = std::function<std::optional<std::string>(llvm::StringRef path)>;

struct CheckDescription {
  llvm::StringRef name;
  llvm::StringRef group;
  llvm::StringRef summary;
  /// Markdown.
  llvm::StringRef explanation;
};

struct OutputOptions {
  /// Paths below it are printed relative to it.
  std::string workingDirectory;
  /// The same directory, with links followed.
  std::string resolvedDirectory;
  bool color = false;
  SourceReader readSource;
  /// For formats that describe the tool.
  std::string version;
  /// The URI of docs/, without a closing slash; may be empty.
  std::string manual;
  std::vector<CheckDescription> checks;
};

/// Relative to the working directory if it lies below it, else unchanged.
std::string displayPath(llvm::StringRef path, const OutputOptions& options);

/// "file:line:column", or just the file for an invalid position.
std::string displayPosition(const Position& position, const OutputOptions& options);

} // namespace cudalint
