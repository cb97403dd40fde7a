#define TX threadIdx.x

constexpr unsigned kAll = 0xffffffff;

__global__ void shuffleWithNoLanes(int* v) {
  v[TX] = __shfl_sync(0, v[TX], 0); // expect: error warp-mask
}

__global__ void voteWithNoLanes(int* v) {
  v[TX] = __ballot_sync(0, v[TX] > 0); // expect: error warp-mask
}

__global__ void barrierWithNoLanes(int* v) {
  v[TX] = 1;
  __syncwarp(0); // expect: error warp-mask
  v[TX + 32] = 2;
}

// An empty mask is never used: no lane enters.
__global__ void maskOfAVote(int* v) {
  const unsigned mask = __ballot_sync(kAll, TX >= 40);
  if (TX >= 40) v[TX] = __shfl_sync(mask, v[TX], 31); // quiet: warp-mask
}

__global__ void powersOfTwo(int* v) {
  for (int width = 1; width <= 32; width *= 2) v[TX] += __shfl_sync(kAll, v[TX], 0, width); // quiet: warp-mask
}

__global__ void defaultWidth(int* v) {
  v[TX] = __shfl_down_sync(kAll, v[TX], 3);          // quiet: warp-mask
  v[TX] = __shfl_xor_sync(kAll, v[TX], 5, warpSize); // quiet: warp-mask
}

__global__ void callersWidth(int* v, int width) {
  v[TX] = __shfl_sync(kAll, v[TX], 0, width); // quiet: warp-mask
}

__global__ void widthOfTwelve(int* v) {
  v[TX] = __shfl_down_sync(kAll, v[TX], 1, 12); // expect: error warp-mask "with width 12"
}

__global__ void widthOfZero(int* v) {
  v[TX] = __shfl_sync(kAll, v[TX], 0, 0); // expect: error warp-mask "with width 0"
}

__global__ void widthOfTheBlock(int* v) {
  v[TX] = __shfl_up_sync(kAll, v[TX], 1, blockDim.x); // expect: error warp-mask "with width 64"
}

__global__ void widthOfALaunch(double* sums, int width) {
  sums[TX] = __shfl_xor_sync(kAll, sums[TX], 1, width); // expect: error warp-mask "no power of two"
}

void launchWithWidth(double* sums) { widthOfALaunch<<<1, 32>>>(sums, 24); }

void launch(int* v, int width) {
  shuffleWithNoLanes<<<1, 32>>>(v);
  voteWithNoLanes<<<1, 32>>>(v);
  barrierWithNoLanes<<<1, 32>>>(v);
  maskOfAVote<<<1, 64>>>(v);
  powersOfTwo<<<1, 32>>>(v);
  defaultWidth<<<1, 32>>>(v);
  callersWidth<<<1, 32>>>(v, width);
  widthOfTwelve<<<1, 32>>>(v);
  widthOfZero<<<1, 32>>>(v);
  widthOfTheBlock<<<1, 64>>>(v);
}
