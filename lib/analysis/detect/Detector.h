// A detector watches a run and reports all that is wrong by the letter. It excuses nothing: that is triage's
// job.
#pragma once

#include "analysis/detect/Evidence.h"
#include "analysis/execute/RunState.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalint {

class Detector : public Observer {
public:
  explicit Detector(const RunState& state) : state_(state) {}

  /// The run is over.
  virtual void finish() {}
  std::vector<AnyFault>& sightings() { return sightings_; }

protected:
  /// True the first time for each pair. A witness of another `quality` may stand where the first does not.
  bool isNew(uint64_t place, uint64_t quality) { return reported_.insert({place, quality}).second; }
  void report(AnyFault fault) { sightings_.push_back(std::move(fault)); }
  /// One lane's part in an access of the current warp.
  MemoryEvent eventOf(const AccessEvent& access, unsigned lane) const {
    return {access.id, state_.threadOf(*state_.warp, lane), state_.warp->controls.of(lane),
            hasLane(access.addresses.tainted, lane)};
  }
  const RunState& state() const { return state_; }

private:
  const RunState& state_;
  std::vector<AnyFault> sightings_;
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> reported_;
};

struct DetectorKind {
  /// Orders the detectors, so that results do not depend on the linker.
  std::string_view name;
  std::unique_ptr<Detector> (*make)(const RunState&) = nullptr;
  /// It also watches the runs whose sizes are too large or too dense for any other fault to mean something.
  bool watchesEveryRun = false;
};

void registerDetector(const DetectorKind& kind);
llvm::ArrayRef<DetectorKind> allDetectors();

template <typename Kind>
struct RegisteredDetector {
  explicit RegisteredDetector(std::string_view name, bool watchesEveryRun = false) {
    registerDetector(
        {name,
         [](const RunState& state) -> std::unique_ptr<Detector> { return std::make_unique<Kind>(state); },
         watchesEveryRun});
  }
};

} // namespace cudalint
