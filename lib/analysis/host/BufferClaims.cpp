#include "analysis/host/BufferClaims.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

using Kind = BufferClaim::Kind;

std::vector<BufferClaim> claimsOfLaunch(const HostEvent& event, const Unit& unit) {
  std::vector<BufferClaim> claims;
  const auto add = [&](const BufferClaim& claim) {
    if (!llvm::is_contained(claims, claim)) claims.push_back(claim);
  };
  const SeenUses seen = seenUsesOf(event.launch, unit);
  for (const Touch& touch : seen.touches)
    add({.kind = Kind::Seen,
         .pointer = touch.argument,
         .writes = touch.access->op != AccessOp::Load,
         .firstOffset = touch.cost->firstOffset,
         .isStrong = touch.access->op == AccessOp::Atomic || touch.access->isVolatile,
         .hasChosenValues = !seen.run->values.empty(),
         .restsOnChoice = seen.restsOnChoice});
  for (const BufferUse& use : buffersUsedBy(unit.host.launches[event.launch], unit))
    if (use.isWritten) add({Kind::Possible, {use.buffer}, true});
  for (const BufferId texture : event.textures)
    add({Kind::Whole, {texture}});
  return claims;
}

BufferClaim claimOfTransfer(const HostEvent& event, const BufferPointer& pointer, bool writes,
                            const Unit& unit) {
  const Term& size = unit.host.buffers[*pointer.buffer].bytes;
  const bool isWhole = size && event.bytes && !event.rows && size.core().sameAs(event.bytes.core());
  return {isWhole ? Kind::Whole : Kind::Range, pointer, writes, event.bytes};
}

bool holds(const BufferClaim& range, int64_t offset) {
  const std::optional<int64_t> start = range.pointer.offset.signedValue();
  return start && offset >= *start && offset - *start < range.bytes.signedValue().value_or(1);
}

/// A place that follows from chosen values says nothing of a run with others, unless it is the very start.
std::optional<int64_t> firmOffsetOf(const BufferClaim& claim) {
  if (!claim.pointer.offset.value()) return std::nullopt;
  if (claim.kind == Kind::Range) return claim.pointer.offset.signedValue();
  return !claim.hasChosenValues || claim.firstOffset == claim.pointer.offset.signedValue() ? claim.firstOffset
                                                                                           : std::nullopt;
}

} // namespace

bool BufferClaim::operator==(const BufferClaim& other) const {
  return std::tie(kind, pointer.buffer, writes, firstOffset, isStrong) ==
         std::tie(other.kind, other.pointer.buffer, other.writes, other.firstOffset, other.isStrong);
}

std::vector<BufferClaim> claimsOf(const HostEvent& event, const Unit& unit) {
  if (event.kind == EventKind::Launch) return claimsOfLaunch(event, unit);
  std::vector<BufferClaim> claims;
  if (event.isTransfer()) {
    if (event.bytes.value() == 0) return claims;
    if (event.target.buffer) claims.push_back(claimOfTransfer(event, event.target, true, unit));
    if (event.source.buffer) claims.push_back(claimOfTransfer(event, event.source, false, unit));
  } else if (event.target.buffer && event.kind == EventKind::Release) {
    claims.push_back({Kind::Whole, event.target, true});
  } else if (event.target.buffer &&
             (event.kind == EventKind::HostRead || event.kind == EventKind::HostWrite)) {
    claims.push_back({Kind::Range, event.target, event.kind == EventKind::HostWrite});
  }
  return claims;
}

bool surelyOverlap(const BufferClaim& one, const BufferClaim& other) {
  if (one.kind == Kind::Possible || other.kind == Kind::Possible) return false;
  if (one.kind == Kind::Whole || other.kind == Kind::Whole) return true;
  if (one.kind == Kind::Range && other.kind == Kind::Range && one.pointer.offset.sameAs(other.pointer.offset))
    return true;
  const std::optional<int64_t> first = firmOffsetOf(one);
  const std::optional<int64_t> second = firmOffsetOf(other);
  if (!first || !second) return false;
  return first == second || (one.kind == Kind::Range && holds(one, *second)) ||
         (other.kind == Kind::Range && holds(other, *first));
}

} // namespace cudalint
