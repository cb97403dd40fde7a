#pragma once

#include "model/source/Fix.h"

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

  /// Nothing if the edit is for another version of the file, or if its text is not Unicode, which
  /// reports and editors could not be told.
  std::optional<SavedEdit> locate(const Edit& edit) const;
  /// The bytes after edits that do not overlap.
  std::string apply(std::vector<SavedEdit> edits) const;

private:
  struct Line {
    size_t begin = 0;
    size_t end = 0;
  };

  void findLines();
  std::optional<size_t> offsetOf(unsigned line, unsigned column) const;
  std::string lineEndNear(unsigned line) const;
  std::string encoded(llvm::StringRef text) const;

  std::string bytes_;
  /// With its line ends as they are saved. `lines_` has offsets into this.
  std::string narrow_;
  uint64_t sourceHash_ = 0;
  std::vector<std::string> decodedLines_;
  std::vector<Line> lines_;
};

/// The bytes themselves; but decoded if they are UTF-16, whose lines a diff cannot show.
std::string comparableText(llvm::StringRef bytes);

/// Puts `after` in the file's place in one step, keeping its mode and owner. `path` has no links in it. Fails
/// if the file no longer holds `before`.
llvm::Error replaceFile(const std::string& path, llvm::StringRef before, llvm::StringRef after);

} // namespace cudalint
