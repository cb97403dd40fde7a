#include "gpu/Occupancy.h"
#include "gpu/Transactions.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <utility>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAS_TOOLKIT_CALCULATOR
#elif __has_include("/usr/local/cuda/include/cuda_occupancy.h")
#include "/usr/local/cuda/include/cuda_occupancy.h"
#define HAS_TOOLKIT_CALCULATOR
#endif

namespace cudalint::gpu {
namespace {

using Cost = std::pair<unsigned, unsigned>;

Cost actualAndIdeal(RequestCost cost) { return {cost.actual, cost.ideal}; }

WarpRequest strided(unsigned bytes, int64_t stride, uint64_t base = 4096, uint32_t active = UINT32_MAX) {
  WarpRequest request{.active = active, .bytes = bytes};
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    request.addresses[lane] = base + lane * stride;
  return request;
}

/// Reads an element index for each lane; -1 marks an inactive one.
WarpRequest readRequest(std::istream& fields, unsigned bytes) {
  WarpRequest request{.bytes = bytes};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    int64_t index = 0;
    fields >> index;
    if (index >= 0) request.active |= 1U << lane;
    request.addresses[lane] = index * bytes;
  }
  return request;
}

void expectMeasuredWavefronts(const std::string& file, unsigned count) {
  std::ifstream table(CUDALINT_SOURCE_DIR "/test/data/" + file);
  std::string line;
  ASSERT_TRUE(std::getline(table, line));
  unsigned patterns = 0;
  for (; std::getline(table, line); ++patterns) {
    std::istringstream fields(line);
    std::string op;
    unsigned bytes = 0;
    unsigned measured = 0;
    fields >> op >> bytes >> measured;
    const RequestCost cost = wavefrontsOf(readRequest(fields, bytes), op == "load");
    ASSERT_FALSE(fields.fail()) << line;
    EXPECT_EQ(cost.actual, measured) << line;
    EXPECT_LE(cost.ideal, cost.actual) << line;
  }
  EXPECT_EQ(patterns, count);
}

TEST(Wavefronts, MatchEveryPatternMeasuredOnAnH100) { expectMeasuredWavefronts("bank-patterns.tsv", 1124); }

TEST(Wavefronts, OfMatrixRowsAndCopiesAreThoseOfStores) {
  expectMeasuredWavefronts("matrix-patterns.tsv", 89);
}

TEST(Wavefronts, WideAccessesAreNoConflict) {
  for (const bool isLoad : {true, false}) {
    EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(4, 4), isLoad)), Cost(1, 1));
    EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(8, 8), isLoad)), Cost(2, 2));
    EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(16, 16), isLoad)), Cost(4, 4));
    EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(16, 16, 0, 0xFF), isLoad)), Cost(1, 1));
  }
}

TEST(Wavefronts, StridesConflict) {
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(4, 128), true)), Cost(32, 1));
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(4, -128), true)), Cost(32, 1));
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(4, 132), true)), Cost(1, 1));
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(8, 16), true)), Cost(4, 2));
}

TEST(Wavefronts, OnlyLoadsMergeTheirPhases) {
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(16, 0), true)), Cost(2, 2));
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(16, 0), false)), Cost(4, 4));
}

TEST(Wavefronts, MisalignedBytesSpillIntoAnotherWord) {
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(strided(4, 4, 2), true)), Cost(2, 1));
}

TEST(Sectors, CountWhatIsFetchedAndWhatIsNeeded) {
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, 4))), Cost(4, 4));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, 4, 4))), Cost(5, 4));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, -4, 124))), Cost(4, 4));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, 0))), Cost(1, 1));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, 12))), Cost(12, 4));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(1, 4096))), Cost(32, 1));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(16, 16))), Cost(16, 16));
  EXPECT_EQ(actualAndIdeal(sectorsOf(strided(4, 4, -4))), Cost(5, 4));
}

TEST(Sectors, AgreeWithCountingByteByByte) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test is to be repeatable.
  for (unsigned trial = 0; trial < 500; ++trial) {
    WarpRequest request{.active = static_cast<uint32_t>(random()), .bytes = 1 + trial % 16};
    std::set<uint64_t> bytes;
    std::set<uint64_t> sectors;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      request.addresses[lane] = random() % (1 + 4 * trial);
      for (unsigned byte = 0; (request.active >> lane & 1) != 0 && byte < request.bytes; ++byte) {
        bytes.insert(request.addresses[lane] + byte);
        sectors.insert((request.addresses[lane] + byte) / kSectorBytes);
      }
    }
    ASSERT_EQ(actualAndIdeal(sectorsOf(request)), Cost(sectors.size(), (bytes.size() + 31) / 32)) << trial;
  }
}

TEST(Requests, CostNothingWithoutALane) {
  const WarpRequest request = strided(4, 4, 0, 0);
  EXPECT_EQ(actualAndIdeal(sectorsOf(request)), Cost(0, 0));
  EXPECT_EQ(actualAndIdeal(wavefrontsOf(request, true)), Cost(0, 0));
  EXPECT_EQ(distinctAddressesOf(request), 0U);
}

TEST(ConstantMemory, CountsDistinctAddresses) {
  EXPECT_EQ(distinctAddressesOf(strided(4, 0)), 1U);
  EXPECT_EQ(distinctAddressesOf(strided(4, 0, 0, 0xF0)), 1U);
  EXPECT_EQ(distinctAddressesOf(strided(4, -4)), 32U);
}

TEST(Limits, FallBackToTheNearestOlderArchitecture) {
  for (const Limits& limits : allLimits())
    EXPECT_EQ(&limitsFor(limits.architecture), &limits);
  EXPECT_EQ(limitsFor(35).architecture, 50U);
  EXPECT_EQ(limitsFor(99).architecture, 90U);
  EXPECT_EQ(limitsFor(200).architecture, allLimits().back().architecture);
}

TEST(Limits, OfSeveralGpusAreTheSmallests) {
  EXPECT_EQ(limitsFor(std::array{80U, 86U, 90U}, 90).architecture, 86U);
  EXPECT_EQ(limitsFor({}, 120).architecture, kDefaultArchitecture);
  EXPECT_EQ(limitsFor({}, 90).architecture, 90U);
}

TEST(Limits, Sm107HoldsHalfAsMuchAsItsFamily) {
  EXPECT_EQ(limitsFor(107).threadsPerSm, 1024U);
  EXPECT_EQ(limitsFor(107).blocksPerSm, 16U);
}

TEST(Limits, SharedMemoryThatABlockMayOptInTo) {
  for (const auto& [architecture, kib] :
       {Cost(61, 48), {70, 96}, {75, 64}, {80, 163}, {86, 99}, {90, 227}, {120, 99}})
    EXPECT_EQ(limitsFor(architecture).sharedBytesPerBlockOptIn, kib * 1024) << architecture;
}

TEST(Occupancy, NamesWhatLimitsIt) {
  const auto expect = [](BlockDemand block, unsigned blocks, double share, OccupancyLimiter limiter) {
    const Occupancy occupancy = occupancyOf(block, limitsFor(80));
    EXPECT_EQ(std::tie(occupancy.blocksPerSm, occupancy.share, occupancy.limiter),
              std::tie(blocks, share, limiter));
  };
  expect({256}, 8, 1, OccupancyLimiter::Warps);
  expect({768}, 2, 0.75, OccupancyLimiter::Warps);
  expect({32}, 32, 0.5, OccupancyLimiter::Blocks);
  expect({256, 49152}, 3, 0.375, OccupancyLimiter::SharedMemory);
  expect({256, 0, 128}, 2, 0.25, OccupancyLimiter::Registers);
  expect({0}, 0, 0, OccupancyLimiter::Warps);
  expect({1025}, 0, 0, OccupancyLimiter::Warps);
  expect({256, UINT64_MAX}, 0, 0, OccupancyLimiter::SharedMemory);
  expect({1024, 0, 72}, 0, 0, OccupancyLimiter::Registers);
}

#ifdef HAS_TOOLKIT_CALCULATOR
/// Nothing if the toolkit is too old to know the architecture.
std::optional<unsigned> blocksByToolkit(const BlockDemand& block, const Limits& limits) {
  cudaOccDeviceProp device;
  device.computeMajor = limits.architecture / 10;
  device.computeMinor = limits.architecture % 10;
  device.maxThreadsPerBlock = limits.threadsPerBlock;
  device.maxThreadsPerMultiprocessor = limits.threadsPerSm;
  device.regsPerBlock = limits.registersPerBlock;
  device.regsPerMultiprocessor = limits.registersPerSm;
  device.warpSize = kWarpSize;
  device.sharedMemPerBlock = limits.sharedBytesPerBlock;
  device.sharedMemPerBlockOptin = limits.sharedBytesPerBlockOptIn;
  device.sharedMemPerMultiprocessor = limits.sharedBytesPerSm;
  device.reservedSharedMemPerBlock = limits.reservedSharedBytes;
  device.numSms = limits.typicalSmCount;

  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = limits.threadsPerBlock;
  kernel.numRegs = block.registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = limits.sharedBytesPerBlockOptIn;

  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                                                     block.threads, block.sharedBytes);
  // A toolkit from before sm_107 takes it for sm_100.
  const bool isMistaken =
      limits.architecture == 107 && std::cmp_not_equal(result.blockLimitBlocks, limits.blocksPerSm);
  if (error == CUDA_OCC_ERROR_UNKNOWN_DEVICE || isMistaken) return std::nullopt;
  EXPECT_EQ(error, CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, AgreesWithTheToolkit) {
  unsigned compared = 0;
  for (const Limits& limits : allLimits())
    for (const unsigned threads :
         {1, 32, 33, 64, 96, 100, 160, 192, 256, 288, 384, 512, 672, 768, 1000, 1024, 1056})
      for (const unsigned shared :
           {0, 1, 3000, 4224, 10900, 16384, 33000, 49152, 49153, 65536, 101376, 166913, 232448})
        for (const unsigned registers : {0, 16, 32, 33, 40, 64, 65, 96, 128, 168, 200, 255}) {
          const BlockDemand block{threads, shared, registers};
          const std::optional<unsigned> expected = blocksByToolkit(block, limits);
          if (!expected) continue;
          ++compared;
          ASSERT_EQ(occupancyOf(block, limits).blocksPerSm, *expected)
              << "sm_" << limits.architecture << ", " << threads << " threads, " << shared << " bytes, "
              << registers << " registers";
        }
  RecordProperty("compared", compared);
  EXPECT_GT(compared, 0U);
}
#else
TEST(Occupancy, AgreesWithTheToolkit) { GTEST_SKIP() << "cuda_occupancy.h was not found"; }
#endif

} // namespace
} // namespace cudalint::gpu
