// What each event of the host does to which part of which buffer, and whether two are sure to meet.
#pragma once

#include "model/results/BufferUses.h"

namespace cudalint {

struct BufferClaim {
  enum class Kind : uint8_t {
    /// `bytes` from the pointer on; one element if that is null.
    Range,
    Whole,
    /// A kernel was seen to access `firstOffset`, or some place that data picks.
    Seen,
    /// A kernel may access it, anywhere.
    Possible,
  };

  Kind kind = Kind::Range;
  BufferPointer pointer;
  bool writes = false;
  Term bytes;
  std::optional<int64_t> firstOffset;
  /// Atomic or volatile: meant for threads that run meanwhile.
  bool isStrong = false;
  /// The run had values chosen for it; and some of those come from out of sight.
  bool hasChosenValues = false;
  bool restsOnChoice = false;

  bool operator==(const BufferClaim& other) const;
};

std::vector<BufferClaim> claimsOf(const HostEvent& event, const Unit& unit);

/// For two claims on one buffer.
bool surelyOverlap(const BufferClaim& one, const BufferClaim& other);

} // namespace cudalint
