#include "frontend/host/models/EventLog.h"

#include "frontend/index/Spelling.h"

namespace cudalint {
namespace {

constexpr size_t kMostEvents = 40'000;
constexpr size_t kMostFacts = 256;

} // namespace

std::vector<Term> EventLog::factsToKeep(llvm::ArrayRef<Term> facts) {
  if (facts.size() <= kMostFacts) return facts;
  machine_.path.markUncertain();
  std::vector<Term> kept = facts.take_front(kMostFacts / 2);
  llvm::append_range(kept, facts.take_back(kMostFacts / 2));
  return kept;
}

HostEvent& EventLog::record(EventKind kind, const clang::Expr& site) {
  if (!llvm::is_contained(
          {EventKind::HostRead, EventKind::HostWrite, EventKind::Escape, EventKind::UnknownCall}, kind)) {
    ++gpuEvents_;
    lastAccess_.clear();
  }
  if (kind == EventKind::UnknownCall && !events_.empty() && events_.back().kind == kind)
    return events_.back();
  if (events_.size() >= kMostEvents) machine_.path.stop(HostObstacle::EventLimit);
  HostEvent& event = events_.emplace_back();
  event.kind = kind;
  if (kind == EventKind::UnknownCall) return event;
  event.callers = machine_.stack.callers(machine_.unit);
  // What a library does to a buffer is told at the user's call.
  const bool isOwn = machine_.unit.isUserCode(site.getBeginLoc()) || event.callers.empty();
  event.range = isOwn ? rangeOf(site.getSourceRange(), machine_.unit) : Range::at(event.callers.front());
  event.facts = factsToKeep(machine_.path.state().facts);
  event.loops = machine_.stack.turns;
  return event;
}

void EventLog::recordAccess(EventKind kind, const Value& address, const clang::Expr& site,
                            llvm::StringRef function) {
  if (!address.isAddress() || !machine_.memory.objectAt(address).isHeap) return;
  const std::tuple manner{kind, machine_.stack.turns.size(), function.empty()};
  const auto [last, isFirst] = lastAccess_.try_emplace(address.object, manner);
  if (!isFirst && std::exchange(last->second, manner) == manner) return;
  HostEvent& event = record(kind, site);
  event.target = machine_.store.publish(address);
  event.function = function;
}

Value EventLog::createHandle() {
  Value handle = machine_.store.create({});
  handles_.try_emplace(handle.object);
  return handle;
}

uint64_t EventLog::streamOf(const Value& handle) const {
  return handles_.contains(handle.object) ? handle.object : 0;
}

void EventLog::mark(const Value& handle) {
  if (const auto found = handles_.find(handle.object); found != handles_.end())
    found->second = events_.size();
}

std::optional<size_t> EventLog::markOf(const Value& handle) const {
  const auto found = handles_.find(handle.object);
  return found == handles_.end() ? std::nullopt : found->second;
}

HostTrace EventLog::finish() { return {std::move(events_), machine_.path.isUncertain()}; }

} // namespace cudalint
