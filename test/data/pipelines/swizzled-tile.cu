#include "ptx.cuh"

__device__ int swizzle(int row, int column) { return column ^ row % 8; }

// Both sides go down the columns, so each needs the swizzle.
__global__ void swizzledTile(const uint4* in, uint4* out) {
  __shared__ uint4 tile[128][8];
  const int t = threadIdx.x;
  for (int k = 0; k < 8; ++k) copy16(&tile[t][swizzle(t, k)], &in[k * 128 + t]);
  commitCopies();
  waitCopies<0>();
  __syncthreads();
  const int row = 127 - t;
  for (int k = 0; k < 8; ++k) out[k * 128 + t] = loadMatrices(&tile[row][swizzle(row, k)]);
}

void launch(const uint4* in, uint4* out) { swizzledTile<<<1, 128>>>(in, out); }
