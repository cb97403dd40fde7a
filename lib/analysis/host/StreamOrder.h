// Which work on the device is over, as far as a stream or the host can know: the rules of the runtime's pages
// on stream and API synchronisation. It knows no buffer.
#pragma once

#include "model/host/Host.h"

#include <map>

namespace cudalint {

class StreamOrder {
public:
  struct Work {
    Stream stream;
    unsigned time = 0;
  };

  /// For each stream, the latest of its work that is over.
  class Clock {
  public:
    bool covers(const Work& work) const;
    void join(const Clock& other);
    void add(const Work& work) { times_[work.stream] = work.time; }

  private:
    std::map<Stream, unsigned> times_;
  };

  /// What is over when new work in that stream starts.
  Clock knownTo(const Stream& stream) const;
  const Clock& knownToHost() const { return host_; }

  Work enqueue(const Stream& stream);
  /// An absent event is one that was not seen to be created, and may be any.
  void record(std::optional<BufferId> event, const Stream& stream);
  void await(const Stream& stream, std::optional<BufferId> event);
  void synchronize(const Stream& stream) { host_ = knownTo(stream); }
  void synchronizeEvent(std::optional<BufferId> event) { host_.join(coveredBy(event)); }

private:
  Clock coveredBy(std::optional<BufferId> event) const;

  Clock host_;
  /// What the latest work of each stream has waited for, and that work itself.
  std::map<Stream, Clock> streams_;
  std::map<std::optional<BufferId>, Clock> events_;
  unsigned now_ = 0;
};

} // namespace cudalint
