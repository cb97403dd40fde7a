#pragma once

#include "model/source/Position.h"

#include <string>
#include <vector>

namespace cudalint {

/// Ordered from the best to the worst.
enum class ProofStatus : uint8_t { Proved, Unknown, Refuted };

inline std::string_view nameOf(ProofStatus status) {
  return status == ProofStatus::Proved ? "proved" : status == ProofStatus::Unknown ? "unknown" : "refuted";
}

struct Proof {
  ProofStatus status = ProofStatus::Unknown;
  /// Why it is not proved, and the one or two places that that is about.
  std::string reason;
  std::vector<Position> places;
  /// A condition under which it would be: "ld >= cols".
  std::string missingCondition;

  bool operator==(const Proof&) const = default;
};

struct Proofs {
  /// Barrier divergence is a part of it.
  Proof races;
  Proof bounds;
  std::vector<std::string> assumptions;
  /// Accesses to shared and local arrays, and those of them that are proved in bounds under every launch.
  unsigned arrayAccesses = 0;
  unsigned provedArrayAccesses = 0;

  bool operator==(const Proofs&) const = default;
};

} // namespace cudalint
