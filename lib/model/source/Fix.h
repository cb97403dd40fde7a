#pragma once

#include "model/source/Position.h"

#include <cstdint>
#include <optional>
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

/// An array that has taken over one field of an array of structs.
struct SplitField {
  /// As a kernel spells them: `p.x`, and `p`.
  std::string array;
  std::string formerArray;
  unsigned offset = 0;
  unsigned bytes = 0;
  unsigned recordBytes = 0;

  bool operator==(const SplitField&) const = default;
};

/// Asks that kernels be run before and after a rewrite, and that they write the same.
struct Comparison {
  /// Without template arguments.
  std::vector<std::string> kernels;
  std::vector<SplitField> splitFields;
  /// Floating-point results may differ by rounding.
  bool reordersSums = false;

  bool operator==(const Comparison&) const = default;
};

struct Fix {
  /// An order, such as "pad the rows of 'tile' to 33".
  std::string title;
  /// It keeps a correct program's results.
  bool isSafe = false;
  /// In order of position; none overlaps another.
  std::vector<Edit> edits;
  /// It rests on having seen every use of these, so no file that was not examined may name them.
  std::vector<std::string> sharedNames;
  /// It may merely move the cost to another access.
  bool mayShiftCost = false;
  /// It cuts the cost, but what remains may still be reported.
  bool mayLeaveSomeCost = false;
  /// It is dropped unless the time model sees a gain.
  bool needsGain = false;
  std::optional<Comparison> comparison;
  /// The finding's message should the fix be withdrawn, if the usual one advises it.
  std::string plainMessage;
  /// Set by the driver once it has applied the fix in memory and found that it holds.
  bool isVerified = false;

  bool operator==(const Fix&) const = default;
};

/// What came of trying to build a fix.
struct FixOffer {
  FixOffer(std::nullopt_t = std::nullopt) {}

  std::optional<Fix> fix;
  /// Why there is no fix, or why it is unsafe; may be empty.
  std::string reason;
  /// The change might do harm if made by hand too, so it should not be advised.
  bool isRuledOut = false;
};

} // namespace cudalint
