// Should go into test/data/pipelines/; its bytes-halved and bytes-doubled mutants are missed (tensor-box-unseen.cu).
#include "ptx.cuh"

#include <cuda_fp16.h>

constexpr int kStages = 3, kTurns = 64;

// One warpgroup multiplies what a thread of the next one loads.
__global__ void tensorRing(const __grid_constant__ CUtensorMap left, const __grid_constant__ CUtensorMap right,
                           float4* out) {
  __shared__ __align__(1024) half a[kStages][64 * 64], b[kStages][8 * 64];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int t = threadIdx.x;
  if (t == 0) {
    for (int stage = 0; stage < kStages; ++stage) {
      initBarrier(&full[stage], 1);
      initBarrier(&empty[stage], 128);
    }
  }
  __syncthreads();
  if (t == 128) {
    for (int k = 0; k < kTurns; ++k) {
      const int stage = k % kStages, parity = k / kStages % 2;
      waitPhase(&empty[stage], parity ^ 1);
      arriveExpecting(&full[stage], sizeof a[0] + sizeof b[0]);
      loadBox(a[stage], &left, k * 64, 0, &full[stage]);
      loadBox(b[stage], &right, k * 64, 0, &full[stage]);
    }
  } else if (t < 128) {
    float4 sum{};
    for (int k = 0; k < kTurns; ++k) {
      const int stage = k % kStages, parity = k / kStages % 2;
      waitPhase(&full[stage], parity);
      for (int i = 0; i < 64; i += 16) multiply(sum, &a[stage][i], &b[stage][i]);
      commitProducts();
      waitProducts<0>();
      arrive(&empty[stage]);
    }
    out[t] = sum;
  }
}

void launch(half* a, half* b, float4* out) {
  CUtensorMap left, right;
  describe(&left, a, 64);
  describe(&right, b, 8);
  tensorRing<<<1, 256>>>(left, right, out);
}
