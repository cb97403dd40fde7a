#include "analysis/detect/Detector.h"
#include "analysis/execute/Address.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

/// Reports addresses that the hardware would refuse. A buffer and dynamic shared memory start aligned.
class AlignmentDetector : public Detector {
public:
  using Detector::Detector;

  void onAccess(const AccessEvent& event) override {
    const AccessFacts& known = state().facts.accesses[event.id];
    const unsigned alignment =
        std::min(known.alignment, std::bit_floor(state().kernel.accesses[event.id].requestBytes));
    if (alignment <= 1 || event.array == 0 || event.space == MemorySpace::Local) return;
    const unsigned skew = state().trace.arrays[event.array].sharedOffset % alignment;
    uint64_t anyBits = skew;
    for (const uint64_t pointer : event.addresses.values)
      anyBits |= pointer;
    if (anyBits % alignment == 0) return;

    // Code that rounds an address up by itself would have found the array's true start.
    const bool namesArray =
        llvm::isa<llvm::GlobalVariable>(llvm::getUnderlyingObjectAggressive(addressOf(*known.instruction)));
    forEachLane(event.lanes & ~event.addresses.tainted & ~event.outside, [&](unsigned lane) {
      const int64_t offset = address::offsetOf(event.addresses.values[lane]);
      const bool isSkewed = offset % alignment == 0;
      if ((offset + skew) % alignment == 0 || (isSkewed && !namesArray)) return;
      if (!isNew(event.id, static_cast<uint64_t>(state().warp->controls.of(lane)) << 1 | (isSkewed ? 1 : 0)))
        return;
      Misalignment fault{eventOf(event, lane), event.array, offset, alignment, isSkewed ? skew : 0};
      if (isSkewed)
        fault.premises = {{Premise::Kind::AssumedIntent,
                           "it takes shared arrays to lie in the order of their declarations"}};
      report(std::move(fault));
    });
  }
};

const RegisteredDetector<AlignmentDetector> kDetector("alignment");

} // namespace
} // namespace cudalint
