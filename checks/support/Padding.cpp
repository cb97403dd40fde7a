#include "checks/support/Padding.h"

#include "gpu/Transactions.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

constexpr uint64_t kMostPaddingBytes = 64;
constexpr uint64_t kBytesOfAllBanks = uint64_t{gpu::kBanks} * gpu::kBankBytes;
constexpr uint64_t kLongestStrideBytes = 4096;
constexpr double kLeastGain = 0.75;

/// From an old byte offset to the new.
using Layout = llvm::function_ref<int64_t(int64_t)>;

int64_t unchanged(int64_t offset) { return offset; }

/// Mean wavefronts of an access's sampled requests.
double replay(const Access& access, const AccessCost& cost, Layout layout) {
  double wavefronts = 0;
  for (const LaneSample& sample : cost.samples) {
    gpu::WarpRequest request{.active = sample.active, .bytes = std::min(16U, access.requestBytes)};
    llvm::transform(sample.offsets, request.addresses.begin(), layout);
    wavefronts += gpu::wavefrontsOf(request, access.op == AccessOp::Load).actual;
  }
  return wavefronts / static_cast<double>(cost.samples.size());
}

/// Nothing if it makes an access worse.
std::optional<double> totalWith(Layout layout, const Kernel& kernel, const Run& run, unsigned array) {
  double total = 0;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses)) {
    if (cost.array != array || cost.samples.empty()) continue;
    const double moved = replay(access, cost, layout);
    if (moved > std::max(replay(access, cost, unchanged), 2 * cost.idealPerRequest())) return std::nullopt;
    total += moved * cost.requests;
  }
  return total;
}

uint64_t widestRequestTo(unsigned array, const Kernel& kernel, const Run& run) {
  unsigned bytes = 1;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses))
    if (cost.array == array && !cost.samples.empty()) bytes = std::max(bytes, access.requestBytes);
  return bytes;
}

/// Keeps the least total of those that are worth having.
class Contest {
public:
  Contest(const Kernel& kernel, const Run& run, unsigned array)
      : kernel_(kernel), run_(run), array_(array),
        least_(kLeastGain * totalWith(unchanged, kernel, run, array).value_or(0)) {}

  bool isBestSoFar(Layout layout) {
    const std::optional<double> total = totalWith(layout, kernel_, run_, array_);
    if (!total || *total >= least_) return false;
    least_ = *total;
    return true;
  }

private:
  const Kernel& kernel_;
  const Run& run_;
  unsigned array_;
  double least_;
};

} // namespace

std::optional<uint64_t> bestPaddingOf(const Kernel& kernel, const Run& run, unsigned array, uint64_t width) {
  const uint64_t element = run.arrays[array].elementBytes;
  if (width == 0 || element == 0) return std::nullopt;
  const uint64_t alignment = widestRequestTo(array, kernel, run);
  Contest contest(kernel, run, array);
  std::optional<uint64_t> best;
  for (uint64_t bytes = element; bytes <= kMostPaddingBytes; bytes += element) {
    const auto padded = [&](int64_t offset) {
      return offset + offset / static_cast<int64_t>(width * element) * static_cast<int64_t>(bytes);
    };
    if (bytes % alignment == 0 && contest.isBestSoFar(padded)) best = bytes / element;
  }
  return best;
}

std::optional<Swizzle> bestSwizzleOf(const Kernel& kernel, const Run& run, unsigned array, uint64_t width) {
  const uint64_t element = run.arrays[array].elementBytes;
  if (!llvm::isPowerOf2_64(width) || !llvm::isPowerOf2_64(element)) return std::nullopt;
  const uint64_t unit = std::max({widestRequestTo(array, kernel, run), element, uint64_t{gpu::kBankBytes}});
  const uint64_t period = std::min(width * element, kBytesOfAllBanks) / unit;
  Contest contest(kernel, run, array);
  std::optional<Swizzle> best;
  for (uint64_t stride = std::max(width * element, kBytesOfAllBanks);
       period > 1 && stride <= kLongestStrideBytes; stride *= 2) {
    const auto swizzled = [&](int64_t offset) {
      return offset ^ static_cast<int64_t>(static_cast<uint64_t>(offset) / stride % period * unit);
    };
    if (contest.isBestSoFar(swizzled)) best = {stride / element, period, unit / element};
  }
  return best;
}

} // namespace cudalint
