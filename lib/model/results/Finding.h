#pragma once

#include "model/results/Timing.h"
#include "model/source/Fix.h"
#include "model/source/Position.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Ordered from the weakest to the strongest.
enum class Severity : uint8_t { Advice, Warning, Error };

/// Another place that the reader needs: the other access, the launch, the allocation, the call.
struct Note {
  Position position;
  std::string message;

  auto operator<=>(const Note&) const = default;
};

struct Finding {
  static constexpr unsigned kMaxNotes = 5;

  std::string check;
  Severity severity = Severity::Warning;
  Range range;
  /// Empty for a finding about host code alone.
  std::string kernel;
  /// "problem; remedy", on one line.
  std::string message;
  /// The witness, the figures and the assumptions, a line each.
  std::vector<std::string> details;
  /// A longer remedy; may be empty or span lines.
  std::string help;
  std::vector<Note> notes;
  /// Findings of one check in one file with equal causes are one finding. Defaults to the line.
  std::string cause;
  std::optional<Fix> fix;
  /// A check names the cure, and the time model turns it into the gain.
  std::optional<Cure> cure;
  std::optional<Gain> gain;

  bool operator==(const Finding&) const = default;
};

/// And what the finding said of it.
void dropFix(Finding& finding);

/// Keeps the strongest finding of each cause, the earliest among equals, and sorts by position.
void mergeFindings(std::vector<Finding>& findings);

} // namespace cudalint
