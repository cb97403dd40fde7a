#include "analysis/host/StreamOrder.h"

namespace cudalint {
namespace {

/// Past this many streams, further ones count as unknown, so that the clocks stay small.
constexpr size_t kMostStreams = 32;
constexpr Stream kAnyStream{StreamKind::Unknown};

bool areOrdered(const Stream& one, const Stream& other) {
  const auto [lower, higher] = std::minmax(one.kind, other.kind);
  return one == other || higher == StreamKind::Unknown ||
         (lower == StreamKind::Legacy && higher == StreamKind::Blocking);
}

} // namespace

bool StreamOrder::Clock::covers(const Work& work) const {
  const auto found = times_.find(work.stream);
  return found != times_.end() && work.time <= found->second;
}

void StreamOrder::Clock::join(const Clock& other) {
  for (const auto& [stream, time] : other.times_)
    times_[stream] = std::max(times_[stream], time);
}

StreamOrder::Clock StreamOrder::knownTo(const Stream& stream) const {
  const bool isPastLimit = streams_.size() >= kMostStreams && !streams_.contains(stream);
  Clock known = host_;
  for (const auto& [other, clock] : streams_)
    if (isPastLimit || areOrdered(stream, other)) known.join(clock);
  return known;
}

StreamOrder::Work StreamOrder::enqueue(const Stream& stream) {
  const bool isTracked =
      stream.kind != StreamKind::Unknown && (streams_.size() < kMostStreams || streams_.contains(stream));
  const Work work{isTracked ? stream : kAnyStream, ++now_};
  Clock known = knownTo(work.stream);
  known.add(work);
  streams_[work.stream] = std::move(known);
  return work;
}

// A new record joins the old one, since the trace holds both arms of a branch.
void StreamOrder::record(std::optional<BufferId> event, const Stream& stream) {
  events_[event].join(streams_[enqueue(stream).stream]);
}

StreamOrder::Clock StreamOrder::coveredBy(std::optional<BufferId> event) const {
  if (!event) return knownTo(kAnyStream);
  Clock covered;
  for (const std::optional<BufferId> each : {event, std::optional<BufferId>()})
    if (const auto found = events_.find(each); found != events_.end()) covered.join(found->second);
  return covered;
}

void StreamOrder::await(const Stream& stream, std::optional<BufferId> event) {
  const Clock covered = coveredBy(event);
  streams_[enqueue(stream).stream].join(covered);
}

} // namespace cudalint
