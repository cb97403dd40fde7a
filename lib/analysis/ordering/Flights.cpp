#include "analysis/ordering/Flights.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace cudalint {
namespace {

/// A copy is tracked by every later mbarrier of its thread. No ring has more stages than this.
constexpr size_t kMostTicketsAsked = 16;

} // namespace

void Flights::forEachQueue(Lanes lanes, AsyncQueue queue, llvm::function_ref<void(Queue&)> visit) {
  std::unique_ptr<WarpQueues>& queues = queues_[keyOf(lanes.block, lanes.warp, queue)];
  if (!queues) queues = std::make_unique<WarpQueues>();
  for (uint32_t rest = lanes.mask; rest != 0; rest &= rest - 1)
    visit((*queues)[std::countr_zero(rest)]);
}

void Flights::commit(Lanes lanes, AsyncQueue queue) {
  const uint32_t now = order_.tick();
  forEachQueue(lanes, queue, [&](Queue& own) { own.commits.push_back(now); });
}

void Flights::wait(Lanes lanes, AsyncQueue queue, uint64_t pending) {
  const uint32_t now = order_.tick();
  forEachQueue(lanes, queue, [&](Queue& own) {
    own.lastWaitAt = now;
    if (own.commits.size() <= pending) return;
    const uint32_t upTo = own.commits[own.commits.size() - 1 - pending];
    if (own.waits.empty() || own.waits.back().coversUpTo < upTo) own.waits.push_back({upTo, now});
  });
}

void Flights::track(Lanes lanes, AsyncQueue queue, HappensBefore::Channel channel) {
  forEachQueue(lanes, queue, [&](Queue& own) { own.tickets.push_back(tickets_.size()); });
  tickets_.push_back({order_.tick(), channel, order_.knownTo(lanes)});
}

void Flights::deliver(unsigned ticket) {
  Ticket& done = tickets_[ticket];
  done.delivery = order_.arriveAsAgent(done.channel, std::exchange(done.known, {}));
}

const Flights::Queue* Flights::queueOf(Epoch issued, AsyncQueue queue) const {
  const auto found = queues_.find(keyOf(issued.block, issued.warp(), queue));
  return found == queues_.end() ? nullptr : &(*found->second)[issued.lane()];
}

const Flights::Wait* Flights::waitFor(Epoch issued, const Queue& queue) {
  const auto wait = std::ranges::upper_bound(queue.waits, issued.time, {}, &Wait::coversUpTo);
  return wait == queue.waits.end() ? nullptr : &*wait;
}

llvm::ArrayRef<unsigned> Flights::ticketsAfter(Epoch issued, const Queue& queue) const {
  const auto first = std::ranges::upper_bound(queue.tickets, issued.time, {},
                                              [&](unsigned ticket) { return tickets_[ticket].time; });
  return llvm::ArrayRef(queue.tickets).drop_front(first - queue.tickets.begin());
}

bool Flights::isOrdered(Epoch issued, AsyncQueue queue, Epoch later) const {
  const Queue* own = queueOf(issued, queue);
  if (!own) return false;
  if (const Wait* wait = waitFor(issued, *own);
      wait && order_.isOrdered({wait->time, issued.block, issued.thread}, later))
    return true;
  const size_t asked = queue == AsyncQueue::BulkToBarrier ? 1 : kMostTicketsAsked;
  return llvm::any_of(ticketsAfter(issued, *own).take_front(asked), [&](unsigned ticket) {
    return tickets_[ticket].delivery.time != 0 && order_.isOrdered(tickets_[ticket].delivery, later);
  });
}

FlightState Flights::stateOf(Epoch issued, AsyncQueue queue, uint32_t time) const {
  const Queue* own = queueOf(issued, queue);
  if (!own) return FlightState::Uncommitted;
  if (const Wait* wait = waitFor(issued, *own); wait && wait->time < std::max(time, issued.time))
    return FlightState::Waited;
  if (!ticketsAfter(issued, *own).empty()) return FlightState::Tracked;
  const auto commit = std::ranges::upper_bound(own->commits, issued.time);
  if (commit == own->commits.end()) return FlightState::Uncommitted;
  return own->lastWaitAt > *commit ? FlightState::LeftByWait : FlightState::Committed;
}

} // namespace cudalint
