#include "analysis/detect/Detector.h"

namespace cudalint {
namespace {

std::vector<DetectorKind>& registry() {
  static std::vector<DetectorKind> kinds;
  return kinds;
}

} // namespace

void registerDetector(const DetectorKind& kind) {
  registry().insert(std::ranges::upper_bound(registry(), kind.name, {}, &DetectorKind::name), kind);
}

llvm::ArrayRef<DetectorKind> allDetectors() { return registry(); }

} // namespace cudalint
