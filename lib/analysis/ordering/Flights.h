// An asynchronous access is by an agent of its own, and in flight until a wait covers it. From then on it is
// ordered like an event of whoever waited: of the issuing thread, or of the mbarrier that tracks it.
#pragma once

#include "analysis/ordering/HappensBefore.h"
#include "model/results/Faults.h"

namespace cudalint {

class Flights {
public:
  explicit Flights(HappensBefore& order) : order_(order) {}

  /// Closes a group, which may be empty.
  void commit(Lanes lanes, AsyncQueue queue);
  /// Covers all but the latest `pending` groups.
  void wait(Lanes lanes, AsyncQueue queue, uint64_t pending);

  /// Hands accesses to a channel: all so far, or for BulkToBarrier those since the last time. Each call takes
  /// the next ticket, from 0.
  void track(Lanes lanes, AsyncQueue queue, HappensBefore::Channel channel);
  /// Those of that ticket are done, in the channel's current phase.
  void deliver(unsigned ticket);

  bool isOrdered(Epoch issued, AsyncQueue queue, Epoch later) const;
  /// As of that time.
  FlightState stateOf(Epoch issued, AsyncQueue queue, uint32_t time = UINT32_MAX) const;

private:
  struct Wait {
    uint32_t coversUpTo = 0;
    uint32_t time = 0;
  };

  struct Ticket {
    uint32_t time = 0;
    HappensBefore::Channel channel = 0;
    Clock known;
    /// Its time is zero until it is delivered.
    Epoch delivery;
  };

  /// Of one thread. Each list is in the order of time.
  struct Queue {
    std::vector<uint32_t> commits;
    std::vector<Wait> waits;
    std::vector<unsigned> tickets;
    uint32_t lastWaitAt = 0;
  };

  using WarpQueues = std::array<Queue, Epoch::kLanes>;

  static uint64_t keyOf(unsigned block, unsigned warp, AsyncQueue queue) {
    return uint64_t{block} << 32 | warp << 8 | static_cast<unsigned>(queue);
  }
  void forEachQueue(Lanes lanes, AsyncQueue queue, llvm::function_ref<void(Queue&)> visit);
  const Queue* queueOf(Epoch issued, AsyncQueue queue) const;
  static const Wait* waitFor(Epoch issued, const Queue& queue);
  llvm::ArrayRef<unsigned> ticketsAfter(Epoch issued, const Queue& queue) const;

  HappensBefore& order_;
  llvm::DenseMap<uint64_t, std::unique_ptr<WarpQueues>> queues_;
  std::vector<Ticket> tickets_;
};

} // namespace cudalint
