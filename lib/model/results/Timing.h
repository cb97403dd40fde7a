// What a launch asks of a GPU, on any card; and how long one card takes over it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Warp instructions, as the compiler is expected to leave them.
struct InstructionMix {
  double all = 0;
  /// Those of the pipes that can be a bottleneck.
  double singles = 0;
  double doubles = 0;
  double integers = 0;
  /// Reciprocals, roots, logarithms and conversions.
  double specials = 0;
  double shuffles = 0;
  /// Cycles that a warp would take over them if it had the SM to itself, and global memory took no time.
  double serialCycles = 0;

  void add(const InstructionMix& other, double times);
};

/// Totals for a whole launch.
struct AccessDemand {
  double requests = 0;
  /// Cycles of the L1 cache and shared memory, which are one unit; and as they could be at best.
  double wavefronts = 0;
  double idealWavefronts = 0;
  double sectors = 0;
  double idealSectors = 0;
  /// The share of the sectors that the block has not read just before, and that so go to the L2 cache.
  double missShare = 1;
  /// The share of the requests for which the warp has to stop, since no others are in flight with them.
  double waitShare = 0;
  /// Of an atomic: how many of its operations queue for the busiest address.
  double queued = 0;
  /// Its sectors lie alone, so that DRAM fetches their neighbours in vain.
  bool isSparse = false;

  /// Leaves the sectors as they are.
  void scaleRequests(double factor) {
    for (double* count : {&requests, &wavefronts, &idealWavefronts})
      *count *= factor;
  }
};

/// The bytes from the first to the last that are touched of an array.
struct ArraySpan {
  double ofGrid = 0;
  double ofBlock = 0;
};

struct Demands {
  InstructionMix instructions;
  /// By AccessId, and by array.
  std::vector<AccessDemand> accesses;
  std::vector<ArraySpan> arrays;
  /// The slowest warp of a block, over the mean.
  double imbalance = 1;
  /// The unit of BranchCost::work, summed over all code.
  double work = 0;
};

enum class Bottleneck : uint8_t { Memory, L1, Compute, Latency, SmallGrid };

/// "memory", "l1", "compute", "latency" or "small-grid".
std::string_view nameOf(Bottleneck bottleneck);
/// What follows "bound by".
std::string_view phraseOf(Bottleneck bottleneck);
/// "41 us", "1.2 ms".
std::string durationOf(double microseconds);

struct Estimate {
  /// "an H100".
  std::string card;
  double microseconds = 0;
  Bottleneck bottleneck = Bottleneck::Latency;
  /// How much of the time each is busy, from 0 to 1.
  double dramShare = 0;
  double l2Share = 0;
  double l1Share = 0;
  double computeShare = 0;
  /// The launch and the card, for a roofline.
  double flops = 0;
  double dramBytes = 0;
  double peakFlopsPerSecond = 0;
  double peakBytesPerSecond = 0;

  bool operator==(const Estimate&) const = default;
};

/// Less is within the model's error.
constexpr double kLeastGain = 1.05;

/// What following a performance finding's advice would change in one run.
struct Cure {
  enum class Kind : uint8_t {
    /// The accesses take their ideal sectors, wavefronts or constant addresses.
    PackLanes,
    KeepInRegisters,
    SumInWarp,
    FillWarps,
    FillGpu,
    /// Each warp becomes a block.
    SplitBlocks,
    /// A warp does what a thread did.
    WarpPerRow,
    /// `sites` holds a branch.
    Converge,
  };

  Kind kind = Kind::PackLanes;
  /// Indices into the unit's kernels, and that one's runs and accesses.
  unsigned kernel = 0;
  unsigned run = 0;
  std::vector<unsigned> sites;
  /// What the finding's fix does instead. If that gains nothing, the fix goes and `kind` holds.
  std::optional<Kind> kindOfFix;
  /// The finding is not made if the cure would gain less.
  double leastGain = 0;

  bool operator==(const Cure&) const = default;
};

struct Gain {
  /// The kernel's time now over its time once cured.
  double factor = 1;
  double savedMicroseconds = 0;

  bool operator==(const Gain&) const = default;
};

} // namespace cudalint
