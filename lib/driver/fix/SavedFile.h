#pragma once

#include "model/Fix.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>

namespace cudalint {

/// A file's bytes, and how places in its decoded text map back to them.
class SavedFile {
public:
  explicit SavedFile(std::string bytes);

  const std::string& bytes() const { return bytes_; }
  llvm::ArrayRef<std::string> decodedLines() const { return decodedLines_; }
  /// Comparable with an edit's `sourceHash`.
  uint64_t sourceHash() const { return sourceHash_; }

  /// Nothing if the edit is for another version of the file, or if its encoding leaves the place in doubt.
  std::optional<SavedEdit> locate(const Edit& edit) const;
  /// The bytes after edits that do not overlap.
  std::string apply(std::vector<SavedEdit> edits) const;

private:
  struct Line {
    size_t begin = 0;
    size_t end = 0;
  };

  void readUnits();
  void findLines();
  std::optional<size_t> unitAt(unsigned line, unsigned column) const;
  std::string lineEndNear(unsigned line) const;
  std::string encoded(llvm::StringRef text) const;

  std::string bytes_;
  uint64_t sourceHash_ = 0;
  std::vector<std::string> decodedLines_;
  /// One character for each code unit of `bytes_`; a wide unit outside ASCII is 0xff.
  std::string units_;
  std::vector<Line> lines_;
  unsigned unitBytes_ = 1;
  bool isBigEndian_ = false;
  bool isUtf8_ = false;
};

/// The bytes themselves; but decoded if they are UTF-16 or UTF-32, whose lines a diff cannot show.
std::string comparableText(llvm::StringRef bytes);

/// Puts `after` in the file's place in one step, keeping its mode and owner. `path` has no links in it. Fails
/// if the file no longer holds `before`.
llvm::Error replaceFile(const std::string& path, llvm::StringRef before, llvm::StringRef after);

} // namespace cudalint
