#include "analysis/detect/Detector.h"
#include "analysis/execute/Address.h"

namespace cudalint {
namespace {

/// Reports accesses that leave an array whose size is known.
class BoundsDetector : public Detector {
public:
  using Detector::Detector;

  void onAccess(const AccessEvent& event) override {
    forEachLane(event.outside, [&](unsigned lane) {
      const uint64_t pointer = event.addresses.values[lane];
      const int64_t start = address::offsetOf(pointer);
      const int64_t offset = start < 0 ? start : start + static_cast<int64_t>(event.furtherBytes);
      const auto control = static_cast<uint64_t>(state().warp->controls.of(lane));
      if (isNew(event.id, control << 1 | (event.addresses.tainted >> lane & 1)))
        report(Overrun{eventOf(event, lane), state().arrayOf(pointer), offset});
    });
  }
};

const RegisteredDetector<BoundsDetector> kDetector("bounds");

} // namespace
} // namespace cudalint
