#include "gpu/Limits.h"

#include <algorithm>
#include <tuple>

namespace cudalint::gpu {
namespace {

constexpr unsigned kKiB = 1024;

/// What differs between architectures and follows from no rule.
struct Row {
  unsigned architecture;
  unsigned threadsPerSm;
  unsigned blocksPerSm;
  unsigned sharedKiBPerSm;
  std::string_view card;
  unsigned smCount;
};

constexpr std::array kRows{
    Row{50, 2048, 32, 64, "GTX 750 Ti", 5},
    Row{52, 2048, 32, 96, "GTX 980", 16},
    Row{53, 2048, 32, 64, "Jetson TX1", 2},
    Row{60, 2048, 32, 64, "P100", 56},
    Row{61, 2048, 32, 96, "GTX 1080 Ti", 28},
    Row{62, 2048, 32, 64, "Jetson TX2", 2},
    Row{70, 2048, 32, 96, "V100", 80},
    Row{72, 2048, 32, 96, "Jetson AGX Xavier", 8},
    Row{75, 1024, 16, 64, "T4", 40},
    Row{80, 2048, 32, 164, "A100", 108},
    Row{86, 1536, 16, 100, "RTX 3090", 82},
    Row{87, 1536, 16, 164, "Jetson AGX Orin", 16},
    Row{88, 1536, 16, 100, "RTX 3090", 82}, // No card is sold under this number; it has sm_86's limits.
    Row{89, 1536, 24, 100, "RTX 4090", 128},
    Row{90, 2048, 32, 228, "H100", 132},
    Row{100, 2048, 32, 228, "B200", 148},
    Row{101, 1536, 24, 228, "Jetson Thor", 20}, // CUDA 13 calls it sm_110.
    Row{103, 2048, 32, 228, "B300", 148},
    Row{107, 1024, 16, 228, "B300", 148}, // The card and the shared memory are those of its family.
    Row{110, 1536, 24, 228, "Jetson Thor", 20},
    Row{120, 1536, 24, 100, "RTX 5090", 170},
    Row{121, 1536, 24, 100, "GB10", 48},
};

constexpr Limits limitsOf(const Row& row) {
  Limits limits{.architecture = row.architecture,
                .sharedBytesPerSm = row.sharedKiBPerSm * kKiB,
                .threadsPerSm = row.threadsPerSm,
                .blocksPerSm = row.blocksPerSm,
                .typicalCard = row.card,
                .typicalSmCount = row.smCount};
  if (row.architecture >= 80) {
    limits.reservedSharedBytes = kKiB;
    limits.sharedGranularity = 128;
  }
  limits.sharedBytesPerBlockOptIn = row.architecture >= 70
                                        ? limits.sharedBytesPerSm - limits.reservedSharedBytes
                                        : limits.sharedBytesPerBlock;
  if (row.architecture == 60) limits.schedulersPerSm = 2;
  if (row.architecture == 53 || row.architecture == 62) limits.registersPerBlock = 32 * kKiB;
  return limits;
}

constexpr auto kLimits = [] {
  std::array<Limits, kRows.size()> limits;
  std::ranges::transform(kRows, limits.begin(), limitsOf);
  return limits;
}();

} // namespace

std::span<const Limits> allLimits() { return kLimits; }

const Limits& limitsFor(unsigned architecture) {
  const auto* newer = std::ranges::upper_bound(kLimits, architecture, {}, &Limits::architecture);
  return newer == kLimits.begin() ? *newer : *(newer - 1);
}

const Limits& limitsFor(std::span<const unsigned> gpus, unsigned compiledFor) {
  const auto roomOf = [](unsigned architecture) {
    const Limits& limits = limitsFor(architecture);
    return std::tuple(limits.sharedBytesPerBlockOptIn, limits.threadsPerSm, architecture);
  };
  return limitsFor(gpus.empty() ? std::ranges::max(kDefaultArchitecture, compiledFor, {}, roomOf)
                                : std::ranges::min(gpus, {}, roomOf));
}

} // namespace cudalint::gpu
