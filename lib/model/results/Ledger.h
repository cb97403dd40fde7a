// What the analysis did not check. Everything that gives up writes here, and a kernel's status is read off
// it.
#pragma once

#include "model/results/Faults.h"
#include "model/source/Position.h"

namespace cudalint {

/// The gravest first. Those up to `NeverRan` make a kernel partial; the rest are only listed.
enum class GapKind : uint8_t {
  /// The front end could not follow something: a call, an instruction, host code before a launch.
  Opaque,
  /// A launch in the source was not run, or a guess was run in its place.
  LostLaunch,
  Budget,
  /// The order of threads had to be forced, so that later races and missed barriers prove nothing.
  OrderUnknown,
  /// An access that no run reached, and that was not shown to be dead.
  NeverRan,
  GuessedLaunch,
  /// Fewer sizes or blocks were run than usual.
  FewerRuns,
  UnknownLength,
};

struct LedgerEntry {
  GapKind kind = GapKind::Opaque;
  std::string reason;
  /// Its place is the site, else the position, else the kernel's own.
  std::optional<SiteId> site;
  Position position;

  bool makesPartial() const { return kind <= GapKind::NeverRan; }
};

struct AccessCoverage {
  bool hasRun = false;
  /// Under some launch it neither ran nor was shown to be dead.
  bool isMissed = false;
  /// It was held against a known or inferred length.
  bool isSized = false;
};

struct Ledger {
  /// By AccessId.
  std::vector<AccessCoverage> accesses;
  /// The gravest first.
  std::vector<LedgerEntry> gaps;

  /// Ignores a gap that it already has.
  void add(LedgerEntry gap);
  /// Adds what another launch of the same kernel has covered.
  void merge(const Ledger& other);
  bool has(GapKind kind) const;
  bool isPartial() const { return !gaps.empty() && gaps.front().makesPartial(); }
};

} // namespace cudalint
