// Masks of the *_sync intrinsics, and the lanes that they read.
// args: --select correctness

constexpr unsigned kAll = 0xffffffff;
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The full mask inside a branch that half of the lanes go round.
__global__ void halfBranch(float* v) {
  float x = v[threadIdx.x];
  if (threadIdx.x < 16) x += __shfl_xor_sync(kAll, x, 1); // expect: error warp-mask
  v[threadIdx.x] = x;
}
void runHalfBranch(float* v) { halfBranch<<<1, 32>>>(v); }

// A ballot before the branch gives the mask.
__global__ void ballotFirst(float* v) {
  float x = v[threadIdx.x];
  const unsigned mask = __ballot_sync(kAll, x > 0.5f);
  if (x > 0.5f) x = __shfl_sync(mask, x, __ffs(mask) - 1); // quiet: warp-mask
  v[threadIdx.x] = x;
}
void runBallotFirst(float* v) { ballotFirst<<<1, 64>>>(v); }

// The sum takes in values from lanes that have returned.
__global__ void sumAfterReturn(const float* in, float* total, int n) {
  if (globalX() >= n) return;
  float x = in[globalX()];
  for (int d = 16; d; d >>= 1) x += __shfl_down_sync(kAll, x, d); // expect: warning warp-mask
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
void runSumAfterReturn(const float* in, float* total, int n) {
  sumAfterReturn<<<(n + 63) / 64, 64>>>(in, total, n);
}

// Spare lanes stay, with a neutral value.
__global__ void sumWithZeros(const float* in, float* total, int n) {
  float x = globalX() < n ? in[globalX()] : 0;
  for (int d = 16; d; d >>= 1) x += __shfl_down_sync(kAll, x, d); // quiet: warp-mask
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
void runSumWithZeros(const float* in, float* total, int n) {
  sumWithZeros<<<(n + 63) / 64, 64>>>(in, total, n);
}

// A value from an absent lane is fetched and then left unused.
__global__ void discards(const float* in, float* total, int n) {
  if (globalX() >= n) return;
  float x = in[globalX()];
  for (int d = 16; d; d >>= 1) {
    const float other = __shfl_down_sync(kAll, x, d); // quiet: warp-mask
    if (globalX() + d < n) x += other;
  }
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
void runDiscards(const float* in, float* total, int n) { discards<<<(n + 63) / 64, 64>>>(in, total, n); }

// A scan reads only lower lanes, so that those above may return.
__global__ void scanUp(int* v, int n) {
  if (globalX() >= n) return;
  int x = v[globalX()];
  for (int d = 1; d < 32; d <<= 1) {
    const int below = __shfl_up_sync(kAll, x, d); // quiet: warp-mask
    if (threadIdx.x % 32 >= d) x += below;
  }
  v[globalX()] = x;
}
void runScanUp(int* v, int n) { scanUp<<<(n + 63) / 64, 64>>>(v, n); }

// Whole warps return together.
__global__ void wholeWarps(const float* a, float* sums, int rows) {
  if (globalX() / 32 >= rows) return;
  float x = a[globalX()];
  for (int d = 16; d; d >>= 1) x += __shfl_xor_sync(-1, x, d); // quiet: warp-mask
  if (threadIdx.x % 32 == 0) sums[globalX() / 32] = x;
}
void runWholeWarps(const float* a, float* sums, int rows) {
  wholeWarps<<<(rows + 3) / 4, 128>>>(a, sums, rows);
}

// The block ends in half a warp.
__global__ void halfWarpBlock(const int* in, int* top) {
  int x = in[threadIdx.x];
  for (int d = 16; d; d >>= 1) x = max(x, __shfl_xor_sync(kAll, x, d)); // expect: error warp-mask
  atomicMax(top, x);
}
void runHalfWarpBlock(const int* in, int* top) { halfWarpBlock<<<1, 48>>>(in, top); }

// A mask with one digit too few.
__global__ void shortMask(int* v) {
  v[threadIdx.x] = __shfl_sync(0xfffffff, v[threadIdx.x], 0); // expect: error warp-mask
}
void runShortMask(int* v) { shortMask<<<1, 32>>>(v); }

// Groups of eight lanes, each with its own mask and trip count.
__global__ void ownGroups(const int* turns, float* v) {
  const unsigned mask = 0xffu << (threadIdx.x & 24);
  float x = v[threadIdx.x];
  for (int t = 0; t < turns[threadIdx.x / 8]; ++t) x += __shfl_xor_sync(mask, x, 4, 8); // quiet: warp-mask
  v[threadIdx.x] = x;
}
void runOwnGroups(const int* turns, float* v) { ownGroups<<<1, 64>>>(turns, v); }

// A vote in a stride loop whose last turn is partial.
__global__ void voteInLoop(const int* in, int* counts, int n) {
  int count = 0;
  for (int i = threadIdx.x; i < n; i += 32)
    count += __popc(__ballot_sync(kAll, in[i] > 0)); // expect: warning warp-mask
  counts[threadIdx.x] = count;
}
void runVoteInLoop(const int* in, int* counts, int n) { voteInLoop<<<1, 32>>>(in, counts, n); }

// The mask shrinks as lanes leave the loop.
__global__ void shrinkingMask(const int* in, int* counts, int n) {
  int count = 0, i = threadIdx.x;
  for (unsigned mask = __ballot_sync(kAll, i < n); i < n; i += 32, mask = __ballot_sync(mask, i < n))
    count += __popc(__ballot_sync(mask, in[i] > 0)); // quiet: warp-mask
  counts[threadIdx.x] = count;
}
void runShrinkingMask(const int* in, int* counts, int n) { shrinkingMask<<<1, 32>>>(in, counts, n); }

// Only the leader calls the broadcast.
__global__ void leaderOnly(int* counter, int* out) {
  int base = 0;
  if (threadIdx.x % 32 == 0) base = __shfl_sync(kAll, atomicAdd(counter, 32), 0); // expect: error warp-mask
  out[threadIdx.x] = base;
}
void runLeaderOnly(int* counter, int* out) { leaderOnly<<<1, 64>>>(counter, out); }

// Lanes with equal keys add through one leader.
__global__ void peers(const int* keys, int* bins, int n) {
  if (globalX() >= n) return;
  const int key = keys[globalX()];
  const unsigned same = __match_any_sync(__activemask(), key);
  const int sum = __reduce_add_sync(same, 1); // quiet: warp-mask
  if (threadIdx.x % 32 == __ffs(same) - 1) atomicAdd(bins + key, sum);
}
void runPeers(const int* keys, int* bins, int n) { peers<<<(n + 63) / 64, 64>>>(keys, bins, n); }

// __syncwarp calls in different arms meet each other.
__global__ void bothArms(int* v) {
  if (threadIdx.x & 1) {
    v[threadIdx.x] = 1;
    __syncwarp(); // quiet: warp-mask
  } else {
    __syncwarp();
    v[threadIdx.x] = v[threadIdx.x + 1];
  }
}
void runBothArms(int* v) { bothArms<<<1, 32>>>(v); }

// The second stage of a block sum is entered by as many lanes as there are warps.
__global__ void secondStage(const float* in, float* out) {
  float x = in[threadIdx.x];
  if (threadIdx.x < blockDim.x / 32)
    for (int d = 16; d; d >>= 1) x += __shfl_down_sync(kAll, x, d); // expect: error warp-mask
  if (threadIdx.x == 0) *out = x;
}
void runSecondStage(const float* in, float* out) { secondStage<<<1, 256>>>(in, out); }

// The second stage reads no further than its own lanes.
__global__ void narrowStage(const float* in, float* out) {
  float x = in[threadIdx.x];
  if (threadIdx.x < 8)
    for (int d = 4; d; d >>= 1) x += __shfl_down_sync(0xff, x, d); // quiet: warp-mask
  if (threadIdx.x == 0) *out = x;
}
void runNarrowStage(const float* in, float* out) { narrowStage<<<1, 256>>>(in, out); }

// A shuffle in PTX under a branch.
__global__ void inPtx(int* v) {
  int x = v[threadIdx.x];
  if (threadIdx.x % 4)
    asm volatile("shfl.sync.idx.b32 %0, %0, 1, 31, 0xffffffff;" : "+r"(x)); // expect: error warp-mask
  v[threadIdx.x] = x;
}
void runInPtx(int* v) { inPtx<<<1, 32>>>(v); }
