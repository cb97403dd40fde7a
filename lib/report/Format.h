#pragma once

#include "model/LintResult.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace cudalint {

enum class Format : uint8_t { Text, Concise, Json };

/// The UTF-8 text of a file as it was linted, or nothing if it cannot be read.
using SourceReader = std::function<std::optional<std::string>(llvm::StringRef path)>;

struct OutputOptions {
  /// Paths below it are printed relative to it.
  std::string workingDirectory;
  bool color = false;
  SourceReader readSource;
};

void printFindings(const LintResult& result, Format format, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint
