#include "analysis/detect/Detector.h"
#include "analysis/execute/Address.h"

namespace cudalint {
namespace {

/// Reports a read of shared memory that nothing wrote, once its value is used.
class UnwrittenReadDetector : public Detector {
public:
  using Detector::Detector;

  void onPoisonUse(const PoisonUse& use) override {
    const Poison& poison = use.poison;
    if (poison.kind != Poison::Kind::UnwrittenRead || state().trace.hasForcedOrder ||
        !isNew(poison.id, static_cast<uint64_t>(use.control)))
      return;
    const uint64_t pointer = poison.details[use.lane];
    report(UnwrittenRead{{poison.id, state().threadOf(poison.block, poison.warp, use.lane), use.control},
                         state().arrayOf(pointer),
                         address::offsetOf(pointer),
                         use.usedAt});
  }
};

const RegisteredDetector<UnwrittenReadDetector> kDetector("unwritten reads");

} // namespace
} // namespace cudalint
