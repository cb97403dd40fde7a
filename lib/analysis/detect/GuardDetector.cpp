// Holds accesses to the lengths that the kernel's own tests state: see facts/IndexBounds.cpp.
#include "analysis/detect/Detector.h"
#include "analysis/execute/Address.h"

namespace cudalint {
namespace {

class GuardDetector : public Detector {
public:
  using Detector::Detector;

  void onAccess(const AccessEvent& event) override {
    const llvm::ArrayRef<IndexBound> bounds = state().facts.indexBounds;
    for (const auto [index, bound] : llvm::enumerate(bounds))
      if (bound.access == event.id && event.array != 0) watch(event, index);
  }

private:
  void watch(const AccessEvent& event, unsigned which) {
    const IndexBound& stated = state().facts.indexBounds[which];
    const Register& indices = state()[state().program.indexBounds[which].first];
    const Register& bounds = state()[state().program.indexBounds[which].second];
    const auto valueOf = [](uint64_t bits, const llvm::Value& value) {
      const unsigned width = value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 64;
      return width < 32 ? static_cast<int64_t>(bits) : llvm::SignExtend64(bits, std::min(width, 64U));
    };
    forEachLane(event.lanes, [&](unsigned lane) {
      const int64_t index = valueOf(indices.values[lane], *stated.index);
      const int64_t bound = valueOf(bounds.values[lane], *stated.bound);
      if (index < bound || bound <= 0 ||
          !isNew(which, static_cast<uint64_t>(state().warp->controls.of(lane))))
        return;
      const bool isParameter = primitiveOf(*stated.bound) == Primitive::Parameter;
      report(Overrun{.event = eventOf(event, lane),
                     .array = event.array,
                     .offset = address::offsetOf(event.addresses.values[lane]),
                     .bound = BrokenBound{
                         stated.test, which, stated.isInclusive, index, bound,
                         isParameter ? state().facts.lowered.slots[selectorOf(*stated.bound)].name : ""}});
    });
  }
};

const RegisteredDetector<GuardDetector> kDetector("guards");

} // namespace
} // namespace cudalint
