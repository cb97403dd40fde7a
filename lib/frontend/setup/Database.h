#pragma once

#include "frontend/setup/CompileCommand.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// A compile_commands.json, with one command per file.
class Database {
public:
  static constexpr llvm::StringLiteral kFileName = "compile_commands.json";

  struct Entry {
    /// Absolute.
    std::string file;
    std::string canonicalFile;
    CompileCommand command;
    bool isCuda = false;
  };

  /// Takes the file or its directory. An error names the line, and the entry if it is about one.
  static llvm::Expected<Database> load(llvm::StringRef path);

  const std::vector<Entry>& entries() const { return entries_; }
  const Entry* find(llvm::StringRef canonicalFile) const;
  /// The entry below `root` that best lends its flags to a file that has none: a CUDA one, and the nearest.
  const Entry* nearest(llvm::StringRef canonicalFile, llvm::StringRef root) const;

private:
  void add(Entry entry);

  std::vector<Entry> entries_;
  llvm::StringMap<size_t> indexOfFile_;
};

} // namespace cudalint
