#include "checks/support/Padding.h"

#include "gpu/Transactions.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

constexpr uint64_t kMostPaddingBytes = 64;
constexpr double kLeastGain = 0.75;

/// Mean wavefronts of an access's sampled requests; nothing if the padding would misalign it.
std::optional<double> replay(const Access& access, const AccessCost& cost, int64_t rowBytes,
                             int64_t paddingBytes) {
  if (paddingBytes % access.requestBytes != 0) return std::nullopt;
  double wavefronts = 0;
  for (const LaneSample& sample : cost.samples) {
    gpu::WarpRequest request{.active = sample.active, .bytes = std::min(16U, access.requestBytes)};
    llvm::transform(sample.offsets, request.addresses.begin(),
                    [&](int64_t offset) { return offset + offset / rowBytes * paddingBytes; });
    wavefronts += gpu::wavefrontsOf(request, access.op == AccessOp::Load).actual;
  }
  return wavefronts / static_cast<double>(cost.samples.size());
}

std::optional<double> totalWith(uint64_t padding, const Kernel& kernel, const Run& run, unsigned array) {
  const Array& tile = run.arrays[array];
  const auto rowBytes = static_cast<int64_t>(tile.extents.back() * tile.elementBytes);
  double total = 0;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses)) {
    if (cost.array != array || cost.samples.empty()) continue;
    const std::optional<double> padded =
        replay(access, cost, rowBytes, static_cast<int64_t>(padding * tile.elementBytes));
    if (!padded || *padded > std::max(*replay(access, cost, rowBytes, 0), 2 * cost.idealPerRequest()))
      return std::nullopt;
    total += *padded * cost.requests;
  }
  return total;
}

} // namespace

std::optional<uint64_t> bestPaddingOf(const Kernel& kernel, const Run& run, unsigned array) {
  const Array& tile = run.arrays[array];
  if (tile.extents.size() < 2 || tile.extents.back() == 0 || tile.elementBytes == 0) return std::nullopt;
  std::optional<uint64_t> best;
  double least = kLeastGain * totalWith(0, kernel, run, array).value_or(0);
  for (uint64_t padding = 1; padding * tile.elementBytes <= kMostPaddingBytes; ++padding) {
    const std::optional<double> total = totalWith(padding, kernel, run, array);
    if (!total || *total >= least) continue;
    best = padding;
    least = *total;
  }
  return best;
}

} // namespace cudalint
