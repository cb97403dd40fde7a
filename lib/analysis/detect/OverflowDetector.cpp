#include "analysis/detect/Detector.h"

namespace cudalint {
namespace {

/// Reports 32-bit arithmetic that wraps, once its result is used.
class OverflowDetector : public Detector {
public:
  using Detector::Detector;

  void onPoisonUse(const PoisonUse& use) override {
    const Poison& poison = use.poison;
    const bool restsOnData = poison.controls[use.lane] != DataControl::None;
    if (poison.kind == Poison::Kind::Overflow && isNew(poison.id, restsOnData ? 1 : 0))
      report(Overflow{poison.id, state().threadOf(poison.block, poison.warp, use.lane),
                      poison.details[use.lane], poison.isSigned, restsOnData, use.usedAt});
  }
};

const RegisteredDetector<OverflowDetector> kDetector("overflows", /*watchesEveryRun=*/true);

} // namespace
} // namespace cudalint
