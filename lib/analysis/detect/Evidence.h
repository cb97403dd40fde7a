#pragma once

#include "model/results/Faults.h"

#include <string_view>
#include <variant>

namespace cudalint {

/// In the order in which they are judged, since an earlier one may explain a later one.
using AnyFault = std::variant<MissedSync, Race, BarrierMismatch, Overrun, Overshoot, Misalignment, EmptyRow,
                              UnwrittenRead, Overflow, DroppedTail>;

/// Something that a run showed, and what triage made of it.
struct Evidence {
  AnyFault fault;
  /// The name of the rule that dropped it; empty if it stands.
  std::string_view droppedBy;
  /// For a race that was dropped, the idiom under which `benign-race` still shows it.
  std::optional<BenignRace::Idiom> idiom;

  bool stands() const { return droppedBy.empty(); }
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&fault);
  }
  Premises& premises() {
    return std::visit([](auto& each) -> Premises& { return each.premises; }, fault);
  }
};

/// Equal for sightings of one fault in other threads, under other sizes and other launches.
struct FaultKey {
  size_t kind = 0;
  SiteId first;
  SiteId second;

  auto operator<=>(const FaultKey&) const = default;
};

FaultKey keyOf(const AnyFault& fault);

/// How far data decides that the threads in it get where they are.
DataControl controlOf(const AnyFault& fault);

/// "a race", "an overrun".
std::string_view describe(const AnyFault& fault);

void addTo(Faults& faults, AnyFault fault);

} // namespace cudalint
