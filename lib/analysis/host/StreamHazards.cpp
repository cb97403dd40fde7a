#include "analysis/host/StreamHazards.h"

#include "analysis/host/BufferClaims.h"
#include "analysis/host/StreamOrder.h"
#include "analysis/link/FactSet.h"

#include <llvm/ADT/SetOperations.h>

namespace cudalint {
namespace {

constexpr size_t kMostPendingPerBuffer = 64;
constexpr unsigned kMostSearches = 64;
constexpr uint64_t kZ3Units = 200'000;

SymbolSet symbolsOf(llvm::ArrayRef<Term> facts) {
  SymbolSet symbols;
  for (const Term& fact : facts)
    fact.collectSymbols(symbols);
  return symbols;
}

/// What the walks over all traces share.
struct Findings {
  std::vector<StreamHazard> hazards;
  /// One for each pair of places.
  std::set<std::pair<Position, Position>> told;
  std::set<Position> discardedResults;
  Solver solver{kZ3Units};
  unsigned searches = 0;
};

/// One pass over a trace. The first believes every wait; the second none that a condition guards.
class HazardWalk {
public:
  HazardWalk(const Unit& unit, unsigned trace, bool skipsGuardedWaits, Findings& findings)
      : unit_(unit), trace_(trace), events_(unit.host.traces[trace].events),
        skipsGuardedWaits_(skipsGuardedWaits), findings_(findings) {}

  void run() {
    for (const auto [index, event] : llvm::enumerate(events_)) {
      switch (event.kind) {
      case EventKind::UnknownCall:
      case EventKind::LostCode: order_.synchronize({StreamKind::Unknown}); break;
      case EventKind::Synchronize: wait(index); break;
      case EventKind::RecordEvent: order_.record(knownEventOf(event), event.stream); break;
      case EventKind::AwaitEvent: order_.await(event.stream, knownEventOf(event)); break;
      case EventKind::Launch:
      case EventKind::Copy:
      case EventKind::Fill: enqueue(index); break;
      case EventKind::Release: event.isAsync ? enqueue(index) : accessFromHost(index); break;
      case EventKind::HostRead:
      case EventKind::HostWrite: accessFromHost(index); break;
      default: break;
      }
    }
  }

private:
  struct Pending {
    unsigned event = 0;
    StreamOrder::Work work;
    BufferClaim claim;
  };

  std::optional<BufferId> knownEventOf(const HostEvent& event) const {
    return kindOf(event.target, unit_) == BufferKind::Event ? event.target.buffer : std::nullopt;
  }

  void wait(unsigned index) {
    const HostEvent& event = events_[index];
    if (llvm::StringRef(event.function).ends_with("Query") &&
        findings_.discardedResults.contains(event.range.begin))
      return;
    if (skipsGuardedWaits_ && !event.facts.empty())
      skipped_.push_back(index);
    else if (event.target.buffer)
      order_.synchronizeEvent(knownEventOf(event));
    else
      order_.synchronize(event.stream);
  }

  bool isSharedWithHost(const BufferPointer& pointer) const {
    return llvm::is_contained({BufferKind::Managed, BufferKind::Pinned}, kindOf(pointer, unit_));
  }

  /// A plain upload is taken to be complete, though the runtime only promises to have staged it.
  bool holdsUpHost(const HostEvent& event) const {
    const BufferKind target = kindOf(event.target, unit_);
    if (event.kind == EventKind::Fill) return !event.isAsync && target != BufferKind::Device;
    if (event.kind != EventKind::Copy) return false;
    if (!event.isAsync)
      return target != BufferKind::Device || kindOf(event.source, unit_) != BufferKind::Device;
    return (event.isPageable && (target == BufferKind::Host || target == BufferKind::Pinned)) ||
           (target == BufferKind::Unknown && event.direction != CopyDirection::HostToDevice &&
            event.direction != CopyDirection::DeviceToDevice);
  }

  void enqueue(unsigned index) {
    const HostEvent& event = events_[index];
    const std::vector<BufferClaim> claims = claimsOf(event, unit_);
    const StreamOrder::Clock known = order_.knownTo(event.stream);
    for (const BufferClaim& claim : claims)
      check(index, claim, known);
    const StreamOrder::Work work = order_.enqueue(event.stream);
    if (holdsUpHost(event)) return order_.synchronize(event.stream);
    for (const BufferClaim& claim : claims) {
      // Pageable memory is staged before the call returns.
      const BufferKind kind = kindOf(claim.pointer, unit_);
      if (kind == BufferKind::Host || (kind == BufferKind::Pinned && event.isPageable)) continue;
      std::vector<Pending>& pending = pending_[*claim.pointer.buffer];
      if (pending.size() == kMostPendingPerBuffer) pending.erase(pending.begin());
      pending.push_back({index, work, claim});
    }
  }

  void accessFromHost(unsigned index) {
    const HostEvent& event = events_[index];
    if (event.kind == EventKind::Release ? kindOf(event.target, unit_) == BufferKind::Texture
                                         : isSharedWithHost(event.target))
      for (const BufferClaim& claim : claimsOf(event, unit_))
        check(index, claim, order_.knownToHost());
  }

  bool conflicts(const Pending& earlier, const HostEvent& event, const BufferClaim& claim) const {
    // A host that reads what a kernel writes wants its result, wherever in the buffer that lies.
    if (event.kind == EventKind::HostRead && events_[earlier.event].kind == EventKind::Launch)
      return earlier.claim.kind == BufferClaim::Kind::Possible;
    if (events_[earlier.event].kind == EventKind::Release) return false;
    // NVIDIA's samples destroy a texture right behind a launch in the default stream.
    if (event.kind == EventKind::Release && !event.isAsync)
      return earlier.work.stream.kind != StreamKind::Legacy;
    const bool isSignal = earlier.claim.isStrong && (claim.isStrong || event.kind == EventKind::HostWrite);
    return (earlier.claim.writes || claim.writes) && !isSignal && surelyOverlap(earlier.claim, claim);
  }

  void check(unsigned index, const BufferClaim& claim, const StreamOrder::Clock& known) {
    const BufferId buffer = *claim.pointer.buffer;
    std::vector<Pending>& pending = pending_[buffer];
    std::erase_if(pending, [&](const Pending& each) { return order_.knownToHost().covers(each.work); });
    for (const Pending& earlier : llvm::reverse(pending)) {
      if (known.covers(earlier.work) || !conflicts(earlier, events_[index], claim)) continue;
      const StreamHazard hazard{trace_,
                                earlier.event,
                                index,
                                buffer,
                                earlier.claim.writes,
                                claim.writes,
                                skipped_.empty() ? std::nullopt : std::optional(skipped_.back()),
                                earlier.claim.restsOnChoice || claim.restsOnChoice};
      if (skipsGuardedWaits_ && !isOnlyWaitSkippable(hazard)) continue;
      if (report(hazard)) return;
    }
  }

  /// Whether one wait lies between, under a condition that has nothing to do with either end.
  bool isOnlyWaitSkippable(const StreamHazard& hazard) const {
    if (skipped_.empty() || skipped_.back() < hazard.earlier ||
        (skipped_.size() > 1 && skipped_.end()[-2] > hazard.earlier))
      return false;
    const HostEvent& skipped = events_[skipped_.back()];
    const HostEvent& earlier = events_[hazard.earlier];
    if (skipped.loops.size() > earlier.loops.size() || llvm::StringRef(skipped.function).ends_with("Query"))
      return false;
    SymbolSet atEnds = symbolsOf(earlier.facts);
    llvm::set_union(atEnds, symbolsOf(events_[hazard.later].facts));
    return llvm::any_of(skipped.facts, [&](const Term& fact) {
      return llvm::all_of(fact.symbols(), [&](SymbolId id) {
        return unit_.host.symbols[id].origin != SymbolOrigin::Opaque && !atEnds.contains(id);
      });
    });
  }

  bool canBothHappen(const HostEvent& earlier, const HostEvent& later) {
    if (followFrom(earlier.facts, later.facts)) return true;
    if (!mayBothHold(earlier.facts, later.facts) || findings_.searches++ >= kMostSearches) return false;
    std::vector<Term> all = earlier.facts;
    llvm::append_range(all, later.facts);
    SymbolSet symbols = symbolsOf(all);
    FactSet facts(all, symbols);
    SymbolValues wanted;
    for (const SymbolId id : symbols)
      wanted[id] = unit_.host.symbols[id].usual.value_or(1);
    return facts.satisfyNear(wanted, findings_.solver).has_value();
  }

  bool report(const StreamHazard& hazard) {
    const HostEvent& earlier = events_[hazard.earlier];
    const HostEvent& later = events_[hazard.later];
    const std::pair places{earlier.range.begin, later.range.begin};
    if (findings_.told.contains(places)) return true;
    if (!canBothHappen(earlier, later)) return false;
    findings_.told.insert(places);
    findings_.hazards.push_back(hazard);
    // One wait cures all that the earlier work meets.
    for (std::vector<Pending>& pending : llvm::make_second_range(pending_))
      std::erase_if(pending, [&](const Pending& each) { return each.event == hazard.earlier; });
    return true;
  }

  const Unit& unit_;
  unsigned trace_;
  const std::vector<HostEvent>& events_;
  bool skipsGuardedWaits_;
  Findings& findings_;
  StreamOrder order_;
  std::map<BufferId, std::vector<Pending>> pending_;
  std::vector<unsigned> skipped_;
};

} // namespace

std::vector<StreamHazard> findStreamHazards(const Unit& unit) {
  Findings findings;
  for (const Expression& call : unit.source.discardedErrors)
    findings.discardedResults.insert(call.range.begin);
  for (unsigned trace = 0; trace < unit.host.traces.size(); ++trace)
    for (const bool skipsGuardedWaits : {false, true})
      HazardWalk(unit, trace, skipsGuardedWaits, findings).run();
  return std::move(findings.hazards);
}

} // namespace cudalint
