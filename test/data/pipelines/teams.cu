#include "ptx.cuh"

constexpr int kFull = 1, kEmpty = 2, kTurns = 200;

// Two warps fill a box, and two others empty it.
__global__ void teams(const float* in, float* out) {
  __shared__ float box[64];
  const int t = threadIdx.x % 64;
  if (threadIdx.x < 64) {
    for (int k = 0; k < kTurns; ++k) {
      box[t] = in[k * 64 + t];
      barArrive(kFull, 128);
      barSync(kEmpty, 128);
    }
  } else {
    for (int k = 0; k < kTurns; ++k) {
      barSync(kFull, 128);
      out[k * 64 + t] = box[63 - t];
      barArrive(kEmpty, 128);
    }
  }
}

void launch(const float* in, float* out) { teams<<<1, 128>>>(in, out); }
