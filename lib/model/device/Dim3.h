#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace cudalint {

inline constexpr unsigned kAxes = 3;

/// The size of a grid or block, or a place in one.
struct Dim3 {
  uint64_t x = 1;
  uint64_t y = 1;
  uint64_t z = 1;

  uint64_t& operator[](unsigned axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  uint64_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  auto operator<=>(const Dim3&) const = default;

  /// Saturates instead of wrapping.
  uint64_t count() const;
  /// The place of the `index`-th member of a grid or block of this size, with x varying fastest.
  Dim3 placeOf(uint64_t index) const { return {index % x, index / x % y, index / x / y}; }
  /// "(32,8,1)".
  std::string str() const;
};

inline char axisName(unsigned axis) { return static_cast<char>('x' + axis); }

} // namespace cudalint
