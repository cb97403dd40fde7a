// A value that nothing wrote does harm only if it gets to a result.
// args: --select correctness

constexpr unsigned kAll = 0xffffffff;

// Lanes 4 and up read slots that no warp filled, but only lanes 0 to 3 feed lane 0.
__global__ void maxOfFourWarps(const float* in, float* out) {
  __shared__ float perWarp[32];
  if (threadIdx.x % 32 == 0) perWarp[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float best = perWarp[threadIdx.x]; // quiet: uninitialized-shared
  for (int distance = 2; distance > 0; distance /= 2)
    best = fmaxf(best, __shfl_down_sync(kAll, best, distance));
  if (threadIdx.x == 0) *out = best;
}

__global__ void maxOfAllSlots(const float* in, float* out) {
  __shared__ float perWarp[32];
  if (threadIdx.x % 32 == 0) perWarp[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float best = perWarp[threadIdx.x]; // expect: error uninitialized-shared
  for (int distance = 4; distance > 0; distance /= 2)
    best = fmaxf(best, __shfl_down_sync(kAll, best, distance));
  if (threadIdx.x == 0) *out = best;
}

// The edge threads compute from an unfilled halo, pass it through shared memory, and store nothing.
__global__ void smoothTwiceInside(const float* in, float* out) {
  __shared__ float first[66], second[64];
  const int t = threadIdx.x;
  first[t + 1] = in[t];
  __syncthreads();
  second[t] = first[t] + first[t + 2]; // quiet: uninitialized-shared
  __syncthreads();
  if (t >= 2 && t < 62) out[t] = second[t - 1] + second[t + 1];
}

__global__ void smoothTwiceTooWide(const float* in, float* out) {
  __shared__ float first[66], second[64];
  const int t = threadIdx.x;
  first[t + 1] = in[t];
  __syncthreads();
  second[t] = first[t] + first[t + 2]; // expect: error uninitialized-shared
  __syncthreads();
  if (t >= 1 && t < 63) out[t] = second[t - 1] + second[t + 1];
}

// The last of 24 lanes gets a value from an absent one, and selects another.
__global__ void differenceInside(const float* in, float* out) {
  const float mine = in[threadIdx.x];
  const float next = __shfl_down_sync(0x00ffffff, mine, 1); // quiet: warp-mask
  out[threadIdx.x] = threadIdx.x < 23 ? next - mine : 0.0f;
}

__global__ void differenceEverywhere(const float* in, float* out) {
  const float mine = in[threadIdx.x];
  const float next = __shfl_down_sync(0x00ffffff, mine, 1); // expect: error warp-mask
  out[threadIdx.x] = next - mine;
}

void run(const float* in, float* out) {
  maxOfFourWarps<<<1, 128>>>(in, out);
  maxOfAllSlots<<<1, 128>>>(in, out);
  smoothTwiceInside<<<1, 64>>>(in, out);
  smoothTwiceTooWide<<<1, 64>>>(in, out);
  differenceInside<<<1, 24>>>(in, out);
  differenceEverywhere<<<1, 24>>>(in, out);
}
