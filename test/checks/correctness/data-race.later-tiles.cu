// Races that need a second tile, where the first sizes tried give each block only one.
#include <assert.h>

constexpr int kTile = 128;
int splitsFor(int length);

__global__ void splitSum(const float* in, float* out, int length) {
  __shared__ float tile[kTile];
  float sum = 0;
  for (int start = blockIdx.y * kTile; start < length; start += gridDim.y * kTile) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // expect: warning data-race
    __syncthreads();
    sum += tile[kTile - 1 - threadIdx.x];
  }
  out[blockIdx.y * kTile + threadIdx.x] = sum;
}

__global__ void skipsEmptyTiles(const float* in, float* out, int length) {
  __shared__ float tile[kTile];
  float sum = 0;
  for (int start = blockIdx.y * kTile; start < length; start += gridDim.y * kTile) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // expect: warning data-race
    __syncthreads();
    if (tile[0] == 12345.0f) continue;
    sum += tile[kTile - 1 - threadIdx.x];
    __syncthreads();
  }
  out[blockIdx.y * kTile + threadIdx.x] = sum;
}

__global__ void waitsBeforeSkipping(const float* in, float* out, int length) {
  __shared__ float tile[kTile];
  float sum = 0;
  for (int start = blockIdx.y * kTile; start < length; start += gridDim.y * kTile) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // quiet: data-race
    __syncthreads();
    if (tile[0] == 12345.0f) {
      __syncthreads();
      continue;
    }
    sum += tile[kTile - 1 - threadIdx.x];
    __syncthreads();
  }
  out[blockIdx.y * kTile + threadIdx.x] = sum;
}

void launch(const float* in, float* out, int length) {
  assert(length % 256 == 0);
  const dim3 grid(1, splitsFor(length));
  splitSum<<<grid, kTile>>>(in, out, length);
  skipsEmptyTiles<<<grid, kTile>>>(in, out, length);
  waitsBeforeSkipping<<<grid, kTile>>>(in, out, length);
}
