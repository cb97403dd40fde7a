// Shared memory and the barriers around it.
// args: --select correctness

// The same helper with a barrier on entry may be called any number of times.
template <class Op> __device__ float blockFold(float v, Op op) {
  __shared__ float partial[32];
  for (int d = 16; d; d /= 2) v = op(v, __shfl_xor_sync(~0u, v, d));
  __syncthreads();
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v; // quiet: data-race
  __syncthreads();
  v = partial[0];
  for (int w = 1; w < blockDim.x / 32; ++w) v = op(v, partial[w]);
  return v;
}
__global__ void softmax(float* x, int width) {
  x += size_t(blockIdx.x) * width;
  float top = -1e30f, sum = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) top = fmaxf(top, x[c]);
  top = blockFold(top, [](float a, float b) { return fmaxf(a, b); });
  for (int c = threadIdx.x; c < width; c += blockDim.x) sum += x[c] = __expf(x[c] - top);
  sum = blockFold(sum, [](float a, float b) { return a + b; });
  for (int c = threadIdx.x; c < width; c += blockDim.x) x[c] /= sum;
}
void runSoftmax(float* x, int rows, int width) { softmax<<<rows, width < 1024 ? 128 : 512>>>(x, width); }

// A tree reduction with its barrier outside the loop.
__global__ void treeWithoutBarrier(const float* in, float* out) {
  __shared__ float s[128];
  s[threadIdx.x] = in[blockIdx.x * 128 + threadIdx.x];
  __syncthreads();
  for (unsigned half = 64; half > 0; half >>= 1)
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half]; // expect: error data-race
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void runTreeWithoutBarrier(const float* in, float* out) { treeWithoutBarrier<<<8, 128>>>(in, out); }

// A scan in place reads a neighbour that is being updated.
__global__ void scanInPlace(int* v) {
  extern __shared__ int line[];
  const int t = threadIdx.x;
  line[t] = v[t];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (t >= d) line[t] += line[t - d]; // expect: error data-race
  }
  v[t] = line[t];
}
void runScanInPlace(int* v) { scanInPlace<<<1, 256, 256 * sizeof(int)>>>(v); }

// Two buffers whose pointers swap need one barrier a turn.
__global__ void scanTwoBuffers(int* v) {
  __shared__ int a[256], b[256];
  int *from = a, *to = b;
  const int t = threadIdx.x;
  from[t] = v[t];
  for (int d = 1; d < 256; d *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= d ? from[t - d] : 0); // quiet: data-race
    int* old = from;
    from = to, to = old;
  }
  v[t] = from[t];
}
void runScanTwoBuffers(int* v) { scanTwoBuffers<<<1, 256>>>(v); }

// A work-efficient scan with padded indices.
#define PADDED(i) ((i) + ((i) >> 5))
__global__ void scanUpAndDown(unsigned* v) {
  __shared__ unsigned s[PADDED(256)];
  const int t = threadIdx.x;
  s[PADDED(t)] = v[t], s[PADDED(t + 128)] = v[t + 128];
  int step = 1;
  for (int active = 128; active; active >>= 1, step <<= 1) {
    __syncthreads();
    if (t < active)
      s[PADDED(step * (2 * t + 2) - 1)] += s[PADDED(step * (2 * t + 1) - 1)]; // quiet: data-race
  }
  if (t == 0) s[PADDED(255)] = 0;
  for (int active = 1; active < 256; active <<= 1) {
    step >>= 1;
    __syncthreads();
    if (t >= active) continue;
    unsigned &left = s[PADDED(step * (2 * t + 1) - 1)], &right = s[PADDED(step * (2 * t + 2) - 1)];
    const unsigned old = left;
    left = right, right += old;
  }
  __syncthreads();
  v[t] = s[PADDED(t)], v[t + 128] = s[PADDED(t + 128)];
}
void runScanUpAndDown(unsigned* v) { scanUpAndDown<<<1, 128>>>(v); }

// The next tile overwrites one that slower threads still read.
__global__ void attract(const float4* bodies, float* pull, int n) {
  __shared__ float4 tile[128];
  const int me = blockIdx.x * 128 + threadIdx.x;
  float sum = 0;
  for (int base = 0; base < n; base += 128) {
    tile[threadIdx.x] = base + threadIdx.x < n ? bodies[base + threadIdx.x] : float4{}; // expect: error data-race
    __syncthreads();
    for (const float4& other : tile) sum += other.w * other.x;
  }
  if (me < n) pull[me] = sum;
}
void runAttract(const float4* bodies, float* pull, int n) {
  attract<<<(n - 1) / 128 + 1, 128>>>(bodies, pull, n);
}

// Alternating stages make the second barrier needless.
__global__ void attractStaged(const float* mass, float* pull, int n) {
  __shared__ float tile[2][128];
  const int me = blockIdx.x * 128 + threadIdx.x;
  float sum = 0;
  for (int base = 0, stage = 0; base < n; base += 128, stage ^= 1) {
    tile[stage][threadIdx.x] = base + threadIdx.x < n ? mass[base + threadIdx.x] : 0; // quiet: data-race
    __syncthreads();
    for (float m : tile[stage]) sum += m;
  }
  if (me < n) pull[me] = sum;
}
void runAttractStaged(const float* mass, float* pull, int n) {
  attractStaged < < < (n + 127) >> 7, 128 >>> (mass, pull, n);
}

// The last warp of a reduction relies on lock step.
__device__ void finishWarp(volatile float* s, int t) {
  for (int d = 32; d; d >>= 1) s[t] += s[t + d]; // expect: error data-race "lock step"
}
__global__ void lockStep(const float* in, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) finishWarp(s, threadIdx.x);
  if (threadIdx.x == 0) *out = s[0];
}
void runLockStep(const float* in, float* out) { lockStep<<<1, 64>>>(in, out); }

// __syncwarp between each read and write orders the lanes.
__global__ void warpInStep(const float* in, float* out) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  float v = s[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int d = 32; d; d >>= 1) {
    v += s[t + d];
    __syncwarp();
    s[t] = v; // quiet: data-race
    __syncwarp();
  }
  if (t == 0) *out = v;
}
void runWarpInStep(const float* in, float* out) { warpInStep<<<1, 64>>>(in, out); }

// Bins are flushed while other threads still count.
__global__ void flushEarly(const unsigned char* bytes, int n, unsigned* total) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) atomicAdd(&bins[bytes[i]], 1);
  atomicAdd(&total[threadIdx.x], bins[threadIdx.x]); // expect: warning data-race
}
void runFlushEarly(const unsigned char* bytes, int n, unsigned* total) {
  flushEarly<<<40, 256>>>(bytes, n, total);
}

// An odd-even sort swaps disjoint pairs, until a vote says that nothing moved.
__global__ void oddEvenSort(int* keys) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = keys[t], s[t + 32] = keys[t + 32];
  bool moved;
  do {
    moved = false;
    for (int phase = 0; phase < 2; ++phase) {
      __syncthreads();
      const int i = 2 * t + phase;
      if (i + 1 < 64 && s[i] > s[i + 1]) {
        const int larger = s[i];
        s[i] = s[i + 1], s[i + 1] = larger, moved = true; // quiet: data-race
      }
    }
  } while (__syncthreads_or(moved));
  keys[t] = s[t], keys[t + 32] = s[t + 32];
}
void runOddEvenSort(int* keys) { oddEvenSort<<<1, 32>>>(keys); }

// The leader takes the next job before everyone has read this one.
__global__ void takeJobs(int* next, int jobs, float* out) {
  __shared__ int job;
  for (;;) {
    if (threadIdx.x == 0) job = atomicAdd(next, 1); // expect: warning data-race
    __syncthreads();
    const int mine = job;
    if (mine >= jobs) break;
    out[mine * 64 + threadIdx.x] = mine;
  }
}
void runTakeJobs(int* next, int jobs, float* out) {
  cudaMemset(next, 0, sizeof(int));
  takeJobs<<<4, 64>>>(next, jobs, out);
}

// A union is reused for another type with no barrier between.
__global__ void reuseUnion(const float* in, int* out) {
  __shared__ union { float values[64]; int ranks[64]; } scratch;
  scratch.values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  int rank = 0;
  for (int j = 0; j < 64; ++j) rank += scratch.values[j] < in[threadIdx.x];
  scratch.ranks[threadIdx.x] = rank; // expect: error data-race
  __syncthreads();
  out[threadIdx.x] = scratch.ranks[63 - threadIdx.x];
}
void runReuseUnion(const float* in, int* out) { reuseUnion<<<1, 64>>>(in, out); }

// Named barriers in PTX hand a buffer from one warp to another.
__global__ void handOver(const float* in, float* out) {
  __shared__ float slot[32];
  if (threadIdx.x < 32) {
    slot[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync %0, %1;" ::"r"(1), "r"(64) : "memory");
    out[threadIdx.x - 32] = slot[63 - threadIdx.x]; // quiet: data-race
  }
}
void runHandOver(const float* in, float* out) { handOver<<<1, 64>>>(in, out); }

// A block of two dimensions indexes its scratch by x alone.
__global__ void forgetsY(const float* in, float* out) {
  __shared__ float s[16];
  const int at = threadIdx.y * 16 + threadIdx.x;
  s[threadIdx.x] = in[at]; // expect: error data-race
  __syncthreads();
  out[at] = s[15 - threadIdx.x];
}
void runForgetsY(const float* in, float* out) { forgetsY<<<1, dim3(16, 16)>>>(in, out); }

// Every thread stores the same loaded value.
__global__ void sameValue(const float* scales, float* v) {
  __shared__ float scale;
  scale = scales[blockIdx.x]; // quiet: data-race
  __syncthreads();
  v[blockIdx.x * 64 + threadIdx.x] *= scale;
}
void runSameValue(const float* scales, float* v) { sameValue<<<4, 64>>>(scales, v); }

// A wavefront over the diagonals of an alignment table.
__global__ void align(const int* score, int* best) {
  __shared__ int h[33][33];
  const int t = threadIdx.x;
  h[0][t + 1] = h[t + 1][0] = 0;
  if (t == 0) h[0][0] = 0;
  for (int diagonal = 0; diagonal < 63; ++diagonal) {
    __syncthreads();
    const int c = diagonal - t;
    if (c >= 0 && c < 32)
      h[t + 1][c + 1] = max(h[t][c] + score[t * 32 + c], max(h[t][c + 1], h[t + 1][c]) - 1); // quiet: data-race
  }
  if (t == 31) *best = h[32][32];
}
void runAlign(const int* score, int* best) { align<<<1, 32>>>(score, best); }

// A block sum whose scratch is free again only after another barrier.
template <bool Fenced> __device__ float blockSum(float v) {
  __shared__ float partial[32];
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (Fenced) __syncthreads();
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v; // expect: error data-race
  __syncthreads();
  v = threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0.0f;
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}
template <bool Fenced> __global__ void layerNorm(float* x, int width) {
  x += size_t(blockIdx.x) * width;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) sum += x[c], squares += x[c] * x[c];
  const float mean = blockSum<Fenced>(sum) / width;
  const float scale = rsqrtf(blockSum<Fenced>(squares) / width - mean * mean);
  for (int c = threadIdx.x; c < width; c += blockDim.x) x[c] = (x[c] - mean) * scale;
}
void runLayerNorm(float* x, int rows, int width) { layerNorm<false><<<rows, 256>>>(x, width); }

// A fence is no barrier.
__global__ void fenceForBarrier(float* v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __threadfence_block();
  v[threadIdx.x] = s[threadIdx.x ^ 32]; // expect: error data-race
}
void runFenceForBarrier(float* v) { fenceForBarrier<<<1, 64>>>(v); }

// Two extern arrays are one and the same.
__global__ void twoExterns(const float* in, float* out) {
  extern __shared__ float lows[];
  extern __shared__ float highs[];
  lows[threadIdx.x] = in[threadIdx.x];
  highs[63 - threadIdx.x] = in[threadIdx.x + 64]; // expect: error data-race
  __syncthreads();
  out[threadIdx.x] = lows[threadIdx.x] + highs[threadIdx.x];
}
void runTwoExterns(const float* in, float* out) { twoExterns<<<1, 64, 512>>>(in, out); }

// __syncwarp does not order one warp after another.
__global__ void weakBarrier(float* v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncwarp();
  v[threadIdx.x] = s[63 - threadIdx.x]; // expect: error data-race
}
void runWeakBarrier(float* v) { weakBarrier<<<1, 64>>>(v); }
