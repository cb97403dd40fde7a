#pragma once

#include "analysis/detect/Detector.h"
#include "analysis/ordering/Flights.h"
#include "analysis/ordering/Signals.h"

namespace cudalint {

/// A detector that tells the ordering model of each synchronisation in a run. It reports only the arrivals
/// that a named barrier could count in the wrong round.
class OrderTracker : public Detector {
public:
  using Detector::Detector;

  void onBlockStart(const Block& block) override;
  void onWarpSync(const WarpSyncEvent& event) override;
  void onBarrier(uint64_t) override { order_.syncBlock(state().block->index); }
  void onGridBarrier() override { order_.syncGrid(); }
  void onOtherBlocksArrived() override { order_.syncAcrossBlocks(); }
  void onArrival(const ArrivalEvent& event) override;
  void onPhaseEnd(ChannelId channel) override;
  void onPass(ChannelId channel, LaneMask lanes) override { order_.pass(channel, lanesOf(lanes)); }
  void onOrdering(const Step& step, LaneMask lanes) override;
  void onTrack(ChannelId channel, LaneMask lanes, Completion completion) override;
  void onDelivery(unsigned ticket) override { flights_.deliver(ticket); }

protected:
  /// One lane's part in an access that is not plain. `released` is what the access itself releases.
  void useFlag(AccessId id, const WordAccess& word, Epoch epoch, const Clock& released);
  static HappensBefore::Location locationOf(const WordAccess& word) {
    return uint64_t{word.isShared ? word.owner + 1U : 0} << 32 | word.word;
  }
  Lanes lanesOf(LaneMask lanes) const {
    return {static_cast<uint16_t>(state().block->index), static_cast<uint16_t>(state().warp->index), lanes};
  }

  HappensBefore& order() { return order_; }
  const Flights& flights() const { return flights_; }
  const Signals& signals() const { return signals_; }

private:
  struct Arrival {
    Epoch epoch;
    OperationId operation = 0;
  };

  /// Of a named barrier.
  struct Rounds {
    llvm::SmallVector<Arrival> current;
    llvm::SmallVector<Arrival> last;
  };

  void checkRound(const ArrivalEvent& event);

  HappensBefore order_;
  Flights flights_{order_};
  Signals signals_{order_};
  llvm::DenseMap<ChannelId, Rounds> rounds_;
  /// Numbers the clusters by their first places.
  std::map<Dim3, unsigned> clusters_;
};

} // namespace cudalint
