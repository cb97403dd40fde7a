#pragma once

#include <compare>
#include <string>

namespace cudalint {

/// A point in a source file. The path is absolute; lines and byte columns of the UTF-8 text start at 1.
struct Position {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  bool isValid() const { return line != 0; }
  auto operator<=>(const Position&) const = default;
};

/// A stretch of one file. The end is exclusive.
struct Range {
  Position begin;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  static Range at(const Position& point) { return {point, point.line, point.column + 1}; }
  bool contains(const Position& point) const;
  auto operator<=>(const Range&) const = default;
};

} // namespace cudalint
