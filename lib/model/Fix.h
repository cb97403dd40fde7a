#pragma once

#include "model/Position.h"

#include <cstdint>
#include <vector>

namespace cudalint {

/// An edit as it applies to the file's bytes, whatever their encoding and line ends.
struct SavedEdit {
  uint64_t offset = 0;
  uint64_t length = 0;
  /// UTF-8, with the file's line ends.
  std::string text;

  bool operator==(const SavedEdit&) const = default;
};

/// Replaces a stretch of the decoded text, which is empty for an insertion.
struct Edit {
  Range range;
  /// With LF line ends.
  std::string text;
  /// Of the whole text that was linted, to tell whether the file has changed since.
  uint64_t sourceHash = 0;
  /// Filled in by the driver.
  SavedEdit saved;

  bool operator==(const Edit&) const = default;
};

struct Fix {
  /// An order, such as "pad the rows of 'tile' to 33".
  std::string title;
  /// It keeps a correct program's results.
  bool isSafe = false;
  /// In order of position; none overlaps another.
  std::vector<Edit> edits;

  bool operator==(const Fix&) const = default;
};

} // namespace cudalint
