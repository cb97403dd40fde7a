#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// The rules of the .gitignore files that apply in one directory. Git itself is never run, since a
/// repository's configuration can make it start other programs.
class GitIgnore {
public:
  /// Adds the rules in `text`, which are relative to `directory` and override those added before.
  void add(llvm::StringRef directory, llvm::StringRef text);

  /// Judges the entry alone: the caller does not descend into an ignored directory.
  bool ignores(llvm::StringRef path, bool isDirectory) const;
  bool ignoresFileOrParent(llvm::StringRef file) const;

private:
  struct Rule {
    /// Ends with a slash.
    std::string directory;
    std::vector<std::string> segments;
    bool negated = false;
    bool directoriesOnly = false;
  };

  std::vector<Rule> rules_;
};

} // namespace cudalint
