// Kinds of bug that get past review and tests on round sizes.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <cuda_fp16.h>
#include <stdint.h>
template <class T> T* allocate(size_t count) {
  T* p;
  cudaMalloc(&p, count * sizeof(T));
  return p;
}
__host__ __device__ inline int ceilDiv(int a, int b) { return (a + b - 1) / b; }
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }

// The step counter is advanced by one thread while all blocks read it.
__global__ void advanceStep(float* v, int* step) {
  v[globalX()] /= *step;
  if (globalX() == 0) ++*step; // expect: error data-race
}
void runAdvanceStep(float* v, int* step) { advanceStep<<<8, 64>>>(v, step); }

// The last block resets a counter that the others may not have used yet.
__global__ void resetByIndex(int* counter, int* order) {
  if (threadIdx.x) return;
  order[blockIdx.x] = atomicAdd(counter, 1);
  if (blockIdx.x == gridDim.x - 1) *counter = 0; // expect: error data-race
}
void runResetByIndex(int* counter, int* order) { resetByIndex<<<100, 32>>>(counter, order); }

// Partial sums are written into the input that other blocks still read.
__global__ void sumsIntoInput(float* v) {
  float x = v[globalX()];
  for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d);
  if (threadIdx.x == 0) v[blockIdx.x] = x; // expect: error data-race
}
void runSumsIntoInput(float* v) { sumsIntoInput<<<64, 32>>>(v); }

// A reversal in place runs over the whole array, so that far blocks meet.
__global__ void reverseWhole(float* v, int n) {
  if (globalX() < n) v[globalX()] = v[n - 1 - globalX()]; // expect: error data-race
}
void runReverseWhole(float* v) { reverseWhole<<<1000, 64>>>(v, 64000); }

// The leader takes the ticket before the other warps have written.
__device__ unsigned arrivals;
__global__ void ticketBeforeBarrier(float* partial, float* total) {
  __shared__ bool isLast;
  partial[globalX()] = threadIdx.x;
  __threadfence();
  if (threadIdx.x == 0) isLast = atomicAdd(&arrivals, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast)
    for (int b = 0; b < gridDim.x; ++b)
      total[threadIdx.x] += partial[b * 64 + threadIdx.x]; // expect: warning data-race
}
void runTicketBeforeBarrier(float* partial, float* total) { ticketBeforeBarrier<<<4, 64>>>(partial, total); }

// Every warp's lanes store their own partial sum after a shuffle-down.
__global__ void allLanesStore(const float* v, float* out) {
  float x = v[threadIdx.x];
  for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d);
  out[threadIdx.x / 32] = x; // expect: error data-race
}
void runAllLanesStore(const float* v, float* out) { allLanesStore<<<1, 64>>>(v, out); }

// A scratch array in a helper is shared by rows that each think it their own.
__device__ float rowFirst(float x) {
  __shared__ float first;
  if (threadIdx.x == 0) first = x; // expect: error data-race
  __syncthreads();
  return first;
}
__global__ void rowsShareScratch(float* v) {
  v[threadIdx.y * 32 + threadIdx.x] -= rowFirst(v[threadIdx.y * 32 + threadIdx.x]);
}
void runRowsShareScratch(float* v) { rowsShareScratch<<<1, dim3(32, 4)>>>(v); }

// A static local is one variable for all threads.
__global__ void staticScratch(float* v) {
  static float last;
  last = v[threadIdx.x]; // expect: error data-race
  v[threadIdx.x] = last * last;
}
void runStaticScratch(float* v) { staticScratch<<<1, 64>>>(v); }

// All threads copy one random state in and out.
__global__ void sharedState(uint64_t* states, float* out) {
  uint64_t state = states[threadIdx.x]; // expect: error data-race
  state = state * 6364136223846793005ull + 1;
  out[globalX()] = state >> 40;
  states[threadIdx.x] = state;
}
void runSharedState(uint64_t* states, float* out) { sharedState<<<8, 64>>>(states, out); }

// Three stages are needed for a prefetch two tiles ahead.
__global__ void twoAhead(const float* in, float* out, int tiles) {
  __shared__ float stage[2][64];
  float sum = 0;
  for (int t = -2; t < tiles; ++t) {
    if (t >= 0) sum += stage[t & 1][63 - threadIdx.x];
    if (t + 2 < tiles) stage[t & 1][threadIdx.x] = in[(t + 2) * 64 + threadIdx.x]; // expect: error data-race
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void runTwoAhead(const float* in, float* out, int tiles) { twoAhead<<<1, 64>>>(in, out, tiles); }

// The epilogue reuses the main loop's tile, after the last turn of a long loop.
__global__ void epilogue(const float* in, float* out) {
  __shared__ float tile[64];
  float sum = 0;
  for (int t = 0; t < 100000; ++t) {
    __syncthreads();
    tile[threadIdx.x] = in[t * 64 + threadIdx.x];
    __syncthreads();
    sum += tile[63 - threadIdx.x];
  }
  tile[threadIdx.x] = sum; // expect: error data-race
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 2];
}
void runEpilogue(const float* in, float* out) { epilogue<<<1, 64>>>(in, out); }

// Rows of a vectorised kernel are not a whole number of vectors.
__global__ void halfRows(__half* v, int cols) {
  for (int c = threadIdx.x * 8; c < cols; c += blockDim.x * 8)
    *reinterpret_cast<uint4*>(v + c) = {}; // expect: error out-of-bounds
}
void runHalfRows(int cols) {
  if (cols % 4 == 0) halfRows<<<1, 64>>>(allocate<__half>(cols), cols);
}

// A transpose tests its store with the load's extents.
__global__ void sameGuard(float* out, int w, int h) {
  const int x = blockIdx.y * 16 + threadIdx.x, y = blockIdx.x * 16 + threadIdx.y;
  if (x < w && y < h) out[y * h + x] = 0; // expect: error out-of-bounds
}
void runSameGuard() {
  sameGuard<<<dim3(ceilDiv(20, 16), ceilDiv(100, 16)), dim3(16, 16)>>>(allocate<float>(20 * 100), 20, 100);
}

// A clamp goes to the width, not to the last column.
__global__ void clampsToWidth(const float* in, float* out, int w, int h) {
  if (globalX() < w && globalY() < h)
    out[globalY() * w + globalX()] = in[globalY() * w + min(globalX() + 1, w)]; // expect: error out-of-bounds
}
void runClampsToWidth() {
  clampsToWidth<<<dim3(40, 30), dim3(16, 16)>>>(allocate<float>(640 * 480), allocate<float>(640 * 480), 640,
                                                480);
}

// The remainder of a negative index is negative.
__global__ void periodic(const float* in, float* out, int n) {
  if (globalX() < n) out[globalX()] = in[(globalX() - 1) % n]; // expect: error out-of-bounds
}
void runPeriodic(int n) { periodic<<<ceilDiv(n, 64), 64>>>(allocate<float>(n), allocate<float>(n), n); }

// A shared table is loaded by every thread, though it is shorter than the block.
__global__ void shortTable(const float* table, float* v) {
  __shared__ float s[128];
  s[threadIdx.x] = table[threadIdx.x]; // expect: error missing-bounds-check
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x % 25];
}
void runShortTable(float* v) { shortTable<<<1, 128>>>(allocate<float>(25), v); }

// Stale padding is multiplied by zero, which does not remove a NaN.
__global__ void timesZero(const float* in, float* out, int n) {
  __shared__ float s[64];
  if (threadIdx.x < n) s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 64; ++k) sum += s[k] * (k < n ? in[k] : 0.0f); // expect: error uninitialized-shared
  out[threadIdx.x] = sum;
}
void runTimesZero(const float* in, float* out) { timesZero<<<1, 64>>>(in, out, 50); }

// A helper returns early for warps past the data, before its barrier.
__device__ void stage(float* s, const float* in, int n) {
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads(); // expect: warning divergent-barrier
}
__global__ void helperReturns(const float* in, float* out, int n) {
  __shared__ float s[128];
  stage(s, in, n);
  out[threadIdx.x] = threadIdx.x;
}
void runHelperReturns(const float* in, float* out, int n) {
  if (n > 0 && n <= 128) helperReturns<<<1, 128>>>(in, out, n);
}

// Two rows share a warp, and the last row's partner skips the shuffle.
__global__ void twoRowsPerWarp(float* v, int rows) {
  float x = 0;
  if (globalY() < rows) x = __shfl_xor_sync(~0u, v[globalY() * 16 + threadIdx.x], 8, 16); // expect: warning warp-mask
  v[globalY() * 16 + threadIdx.x] = x;
}
void runTwoRowsPerWarp(int rows) {
  twoRowsPerWarp<<<dim3(1, ceilDiv(rows, 4)), dim3(16, 4)>>>(allocate<float>(ceilDiv(rows, 4) * 64), rows);
}

// A stride loop's counter wraps just under the limit of an int.
__global__ void nearLimit(char* v, int n) {
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) v[i] = 0; // expect: error index-overflow
}
void runNearLimit() { nearLimit<<<65535, 1024>>>(allocate<char>(2147483000), 2147483000); }

// A 16-bit index for a longer row.
__global__ void shortIndex(float* v, int n) {
  const short i = globalX();
  if (globalX() < n) v[i] = 0; // expect: error out-of-bounds
}
void runShortIndex() { shortIndex<<<ceilDiv(40000, 256), 256>>>(allocate<float>(40000), 40000); }

// Constant tables pass 64 KiB together.
__constant__ float firstTable[10000], secondTable[10000]; // expect: error invalid-launch
__global__ void usesTables(float* v) { v[threadIdx.x] = firstTable[0] + secondTable[0]; }
void runUsesTables(float* v) { usesTables<<<1, 32>>>(v); }

// A static tile passes 48 KiB only for double.
template <class T> __global__ void bigTile(T* v) { // expect: error invalid-launch "bigTile<double>"
  __shared__ T tile[96][96];
  tile[0][threadIdx.x] = v[threadIdx.x];
}
void runBigTile(float* narrow, double* wide) {
  bigTile<<<1, 32>>>(narrow);
  bigTile<<<1, 32>>>(wide);
}
