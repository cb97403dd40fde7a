// A pointer is 64 bits: the array's index on top, and an offset that starts in the middle of its range, so
// that an overrun in either direction still names its array. The index's low byte is repeated in bits 24 to
// 31, where it survives the cut to a 32-bit shared address.
#pragma once

#include <cstdint>

namespace cudalint::address {

inline constexpr unsigned kArrayShift = 44;

constexpr uint64_t startOf(uint64_t array) {
  return array << kArrayShift | uint64_t{1} << (kArrayShift - 1) | (array & 0xff) << 24 | uint64_t{1} << 23;
}

constexpr uint64_t arrayOf(uint64_t pointer) { return pointer >> kArrayShift; }
constexpr int64_t offsetOf(uint64_t pointer) {
  return static_cast<int64_t>(pointer - startOf(arrayOf(pointer)));
}

/// Shared arrays are among the first so many.
inline constexpr unsigned kMostSharedArrays = 256;

constexpr uint64_t fromShared(uint64_t shared) {
  return (startOf(shared >> 24 & 0xff) & ~uint64_t{0xffffffff}) | (shared & 0xffffffff);
}

} // namespace cudalint::address
