// args: --arch sm_90a
#include "../../data/pipelines/ptx.cuh"

#include <cuda/barrier>

#define TX threadIdx.x
#define SYNC(operands) asm volatile("bar.sync " operands ";" ::: "memory")
#define ARRIVE(operands) asm volatile("bar.arrive " operands ";" ::: "memory")

// Named barriers, in blocks of 128

__global__ void twoTeams(int* out) {
  barSync(1 + TX / 64, 64); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void countTooHigh(int* out) { // status: partial
  SYNC("1, 160"); // expect: error barrier-mismatch "deadlock: barrier 1 never ends", error barrier-mismatch "128 of 160"
  out[TX] = 1;
}

__global__ void differentIds(int* out) { // status: partial
  if (TX < 64) ARRIVE("1, 128");
  else SYNC("2, 128"); // expect: error barrier-mismatch "deadlock: barrier 2"
  out[TX] = 1;
}

__global__ void partnerWarpHasLeft(int* out) { // status: partial
  if (TX >= 96) return;
  SYNC("1, 128"); // expect: error barrier-mismatch "96 of 128"
  out[TX] = 1;
}

__global__ void someLanesHaveLeft(int* out) {
  if (TX >= 100) return;
  SYNC("1, 128"); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void uncountedAfterWarpHasLeft(int* out) {
  if (TX >= 96) return;
  SYNC("1"); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void countsDiffer(int* out) { // status: partial
  if (TX < 64) SYNC("1, 128");
  else SYNC("1, 96"); // expect: error barrier-mismatch "threads disagree on the count of barrier 1"
  out[TX] = 1;
}

__global__ void countBesideNone(int* out) { // status: partial
  if (TX < 64) SYNC("1, 128");
  else SYNC("1"); // expect: error barrier-mismatch "the whole block"
  out[TX] = 1;
}

__global__ void countChangesBetweenRounds(int* out) {
  if (TX < 64) SYNC("1, 64"); // quiet: barrier-mismatch
  __syncthreads();
  SYNC("1, 128"); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void partialWarp(int* out) { // status: partial
  if (TX < 64) asm volatile("bar.sync 1, %0;" ::"r"(blockDim.x * 3 / 8)); // expect: error barrier-mismatch "no multiple of 32"
  out[TX] = 1;
}

__global__ void nobodyWaits(int* out) {
  ARRIVE("1, 128"); // expect: error barrier-mismatch "every thread only arrives"
  out[TX] = 1;
}

__global__ void teamsShareAnId(int* out) {
  SYNC("1, 64"); // expect: error barrier-mismatch "can be met early"
  out[TX] = 1;
}

__global__ void teamsTakeTurnsAtAnId(int* out) {
  if (TX < 64) SYNC("1, 64");
  __syncthreads();
  if (TX >= 64) SYNC("1, 64"); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void pingPong(int* out) {
  for (int k = 0; k < 1000; ++k) {
    if (TX < 32) {
      ARRIVE("1, 128"); // quiet: barrier-mismatch
      SYNC("2, 128");
    } else {
      SYNC("1, 128"); // quiet: barrier-mismatch
      out[TX] += k;
      ARRIVE("2, 128");
    }
  }
}

__global__ void oneTurnMore(int* out) { // status: partial
  for (int k = 0; k < (TX < 32 ? 1000 : 1001); ++k) {
    SYNC("1, 128"); // expect: error barrier-mismatch "deadlock"
    out[TX] += k;
  }
}

__global__ void oneLaneArrives(int* out) { // status: partial
  if (TX == 0) ARRIVE("1, 128");
  if (TX >= 32) SYNC("1, 128"); // expect: error barrier-mismatch "deadlock"
  __syncthreads();
  out[TX] = 1;
}

// Mbarriers

// These are macros, since the findings within one function would be merged.
#define ARRIVE_AT(barrier) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(sharedAddress(&barrier)))
#define EXPECT(barrier, bytes)                                                                               \
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(sharedAddress(&barrier)), "n"(bytes))
#define WAIT(barrier, parity)                                                                                \
  asm volatile("{\n.reg .pred p;\nAGAIN:\nmbarrier.try_wait.parity.shared.b64 p, [%0], %1;\n"                \
               "@!p bra AGAIN;\n}" ::"r"(sharedAddress(&barrier)),                                           \
               "r"(parity))
#define MBARRIER(count)                                                                                      \
  __shared__ uint64_t barrier;                                                                               \
  if (TX == 0) initBarrier(&barrier, count);                                                                 \
  __syncthreads()

__global__ void phases(int* out) {
  MBARRIER(128);
  for (int k = 0; k < 1000; ++k) {
    ARRIVE_AT(barrier);   // quiet: barrier-mismatch
    WAIT(barrier, k % 2); // quiet: barrier-mismatch
    out[TX] += k;
  }
}

__global__ void oneArrivalForEachWarp(int* out) {
  MBARRIER(4);
  if (TX % 32 == 0) ARRIVE_AT(barrier);
  WAIT(barrier, 0); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void tooFewArrivals(int* out) { // status: partial
  MBARRIER(128);
  if (TX % 32 == 0) ARRIVE_AT(barrier);
  WAIT(barrier, 0); // expect: error barrier-mismatch "phase 0 of the mbarrier never ends", error barrier-mismatch "4 of 128"
  out[TX] = 1;
}

__global__ void tooManyArrivals(int* out) { // status: partial
  MBARRIER(4);
  ARRIVE_AT(barrier); // expect: error barrier-mismatch "more arrivals than its count"
  WAIT(barrier, 0);
  out[TX] = 1;
}

__global__ void everyThreadExpects(int* out) { // status: partial
  MBARRIER(1);
  EXPECT(barrier, 512); // expect: error barrier-mismatch "more arrivals than its count"
  WAIT(barrier, 0);
  out[TX] = 1;
}

__global__ void freshBarrierPassesParityOne(int* out) {
  MBARRIER(128);
  WAIT(barrier, 1); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void waitForThePhaseAfter(int* out) { // status: partial
  MBARRIER(128);
  ARRIVE_AT(barrier);
  __syncthreads();
  WAIT(barrier, 1); // expect: error barrier-mismatch "phase 1 of the mbarrier never ends"
  out[TX] = 1;
}

__global__ void neverInitialised(int* out) { // status: partial
  __shared__ uint64_t barrier;
  ARRIVE_AT(barrier); // expect: error barrier-mismatch "used before it is initialised"
  WAIT(barrier, 0);
  out[TX] = 1;
}

__global__ void bytesOfTwoCopies(const int* in, int* out) {
  __shared__ __align__(16) int tile[128];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, 512); // quiet: barrier-mismatch
    loadBulk(tile, in, 256, &barrier);
    loadBulk(tile + 64, in + 64, 256, &barrier);
  }
  WAIT(barrier, 0); // quiet: barrier-mismatch
  out[TX] = tile[TX];
}

__global__ void bytesExpectedAfterTheCopy(const int* in, int* out) {
  __shared__ __align__(16) int tile[128];
  MBARRIER(1);
  if (TX == 0) {
    loadBulk(tile, in, 512, &barrier);
    EXPECT(barrier, 512); // quiet: barrier-mismatch
  }
  WAIT(barrier, 0); // quiet: barrier-mismatch
  out[TX] = tile[TX];
}

__global__ void tooManyBytesExpected(const int* in, int* out) { // status: partial
  __shared__ __align__(16) int tile[128];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, 1024); // expect: error barrier-mismatch "expects 1024 bytes, but its copies bring 512"
    loadBulk(tile, in, 512, &barrier);
  }
  WAIT(barrier, 0);
  out[TX] = tile[TX];
}

__global__ void elementsForBytes(const int* in, int* out) { // status: partial
  __shared__ __align__(16) int tile[128];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, 128); // expect: error barrier-mismatch "expects 128 bytes, but its copies bring 512"
    loadBulk(tile, in, 512, &barrier);
  }
  WAIT(barrier, 0);
  out[TX] = tile[TX];
}

__global__ void boxBytes(const __grid_constant__ CUtensorMap map, int* out) {
  __shared__ __align__(1024) short tile[8 * 64];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, sizeof tile); // quiet: barrier-mismatch
    loadBox(tile, &map, 0, 0, &barrier);
  }
  WAIT(barrier, 0);
  out[TX] = tile[TX];
}

__global__ void boxOfHalfTheRows(const __grid_constant__ CUtensorMap map, int* out) { // status: partial
  __shared__ __align__(1024) short tile[16 * 64];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, sizeof tile); // expect: error barrier-mismatch "expects 2048 bytes, but its copies bring 1024"
    loadBox(tile, &map, 0, 0, &barrier);
  }
  WAIT(barrier, 0);
  out[TX] = tile[TX];
}

__global__ void boxOutOfSight(const __grid_constant__ CUtensorMap map, int* out) {
  __shared__ __align__(1024) short tile[16 * 64];
  MBARRIER(1);
  if (TX == 0) {
    EXPECT(barrier, sizeof tile); // quiet: barrier-mismatch
    loadBox(tile, &map, 0, 0, &barrier);
  }
  WAIT(barrier, 0);
  out[TX] = tile[TX];
}

void launchBoxes(short* matrix, const CUtensorMap& unknown, int* out) {
  CUtensorMap map;
  describe(&map, matrix, 8);
  boxBytes<<<1, 128>>>(map, out);
  boxOfHalfTheRows<<<1, 128>>>(map, out);
  boxOutOfSight<<<1, 128>>>(unknown, out);
}

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void leaversDrop(int* out) {
  __shared__ Barrier barrier;
  if (TX == 0) init(&barrier, 128);
  __syncthreads();
  if (TX >= 64) return barrier.arrive_and_drop();
  for (int k = 0; k < 3; ++k) barrier.arrive_and_wait(); // quiet: barrier-mismatch
  out[TX] = 1;
}

__global__ void leaversDoNotDrop(int* out) { // status: partial
  __shared__ Barrier barrier;
  if (TX == 0) init(&barrier, 128);
  __syncthreads();
  if (TX >= 64) return;
  barrier.arrive_and_wait(); // expect: error barrier-mismatch "64 of 128"
  out[TX] = 1;
}

// Clusters

__global__ void __cluster_dims__(2) clusterMeets(int* out) {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory"); // quiet: barrier-mismatch
  out[blockIdx.x * 128 + TX] = 1;
}

__global__ void __cluster_dims__(2) otherBlockIsStuck(int* out) { // status: partial
  if (blockIdx.x == 1) SYNC("1, 160");
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory"); // expect: error barrier-mismatch "the cluster's barrier never ends"
  out[blockIdx.x * 128 + TX] = 1;
}

__global__ void __cluster_dims__(2) clusterWaitsWithoutArriving(int* out) { // status: partial
  asm volatile("barrier.cluster.wait;" ::: "memory"); // expect: error barrier-mismatch "the cluster's barrier never ends"
  out[blockIdx.x * 128 + TX] = 1;
}

void launch(int* out, int* in) {
  twoTeams<<<1, 128>>>(out);
  countTooHigh<<<1, 128>>>(out);
  differentIds<<<1, 128>>>(out);
  partnerWarpHasLeft<<<1, 128>>>(out);
  someLanesHaveLeft<<<1, 128>>>(out);
  uncountedAfterWarpHasLeft<<<1, 128>>>(out);
  countsDiffer<<<1, 128>>>(out);
  countBesideNone<<<1, 128>>>(out);
  countChangesBetweenRounds<<<1, 128>>>(out);
  partialWarp<<<1, 128>>>(out);
  nobodyWaits<<<1, 128>>>(out);
  teamsShareAnId<<<1, 128>>>(out);
  teamsTakeTurnsAtAnId<<<1, 128>>>(out);
  pingPong<<<1, 128>>>(out);
  oneTurnMore<<<1, 128>>>(out);
  oneLaneArrives<<<1, 128>>>(out);
  phases<<<1, 128>>>(out);
  oneArrivalForEachWarp<<<1, 128>>>(out);
  tooFewArrivals<<<1, 128>>>(out);
  tooManyArrivals<<<1, 128>>>(out);
  everyThreadExpects<<<1, 128>>>(out);
  freshBarrierPassesParityOne<<<1, 128>>>(out);
  waitForThePhaseAfter<<<1, 128>>>(out);
  neverInitialised<<<1, 128>>>(out);
  bytesOfTwoCopies<<<1, 128>>>(in, out);
  bytesExpectedAfterTheCopy<<<1, 128>>>(in, out);
  tooManyBytesExpected<<<1, 128>>>(in, out);
  elementsForBytes<<<1, 128>>>(in, out);
  leaversDrop<<<1, 128>>>(out);
  leaversDoNotDrop<<<1, 128>>>(out);
  otherBlockIsStuck<<<2, 128>>>(out);
  clusterMeets<<<2, 128>>>(out);
  clusterWaitsWithoutArriving<<<2, 128>>>(out);
}
