#include "ptx.cuh"

constexpr int kStages = 3, kTurns = 200;

__global__ void copyRing(const float4* in, float* out) {
  __shared__ float4 tiles[kStages][128];
  const int t = threadIdx.x;
  for (int k = 0; k < kStages - 1; ++k) {
    copy16(&tiles[k][t], &in[k * 128 + t]);
    commitCopies();
  }
  float sum = 0;
  for (int k = 0; k < kTurns; ++k) {
    waitCopies<kStages - 2>();
    __syncthreads();
    const int next = k + kStages - 1;
    if (next < kTurns) copy16(&tiles[next % kStages][t], &in[next * 128 + t]);
    commitCopies();
    const float4 quad = tiles[k % kStages][127 - t];
    sum += quad.x + quad.y + quad.z + quad.w;
  }
  out[t] = sum;
}

void launch(const float4* in, float* out) { copyRing<<<1, 128>>>(in, out); }
