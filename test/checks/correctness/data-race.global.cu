// Global memory: loops, blocks, atomics, locks and tickets.
// args: --select correctness

// Every thread runs the whole loop, here over moving pointers.
__global__ void wholeLoop(const float* x, float* y, size_t n) {
  for (const float* end = x + n; x != end; ++x, ++y) *y += *x; // expect: error data-race "whole loop"
}
void runWholeLoop(const float* x, float* y, size_t n) { wholeLoop<<<1, 128>>>(x, y, n); }

// The same loop under a leader's guard.
__global__ void leaderLoop(const float* x, float* y, size_t n) {
  if (blockIdx.x | threadIdx.x) return;
  while (n--) y[n] += x[n]; // quiet: data-race
}
void runLeaderLoop(const float* x, float* y, size_t n) { leaderLoop<<<4, 128>>>(x, y, n); }

// The start counts blocks but the step does not.
template <class F> __global__ void shortStride(long n, F f) {
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) f(i);
}
struct Axpy {
  float a, *x, *y;
  __device__ void operator()(long i) const { y[i] += a * x[i]; } // expect: error data-race
};
void runShortStride(float* x, float* y, long n) { shortStride<<<64, 256>>>(n, Axpy{2, x, y}); }

// A grid-stride range object and a device lambda.
struct GridRange {
  struct Cursor {
    size_t at;
    __device__ size_t operator*() const { return at; }
    __device__ void operator++() { at += size_t(gridDim.x) * blockDim.x; }
    __device__ bool operator!=(const Cursor& end) const { return at < end.at; }
  };
  size_t count;
  __device__ Cursor begin() const { return {size_t(blockIdx.x) * blockDim.x + threadIdx.x}; }
  __device__ Cursor end() const { return {count}; }
};
template <class F> __global__ void forEach(size_t n, F f) {
  for (size_t i : GridRange{n}) f(i);
}
void runForEach(float* y, size_t n) {
  forEach<<<64, 256>>>(n, [=] __device__(size_t i) { y[i] *= 2; }); // quiet: data-race
}

// The leaders of all blocks add to one total.
__global__ void leadersAdd(const float* x, float* total) {
  if (threadIdx.x == 0) *total += x[blockIdx.x]; // expect: error data-race "atomic"
}
void runLeadersAdd(const float* x, float* total) { leadersAdd<<<16, 32>>>(x, total); }

// One thread clears the total that other blocks already add to.
__global__ void clearThenAdd(const float* x, float* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, x[i]); // expect: error data-race
}
void runClearThenAdd(const float* x, float* total) { clearThenAdd<<<16, 64>>>(x, total); }

// A maximum by test and store.
__global__ void plainMaximum(const float* x, int n, float* top) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > *top) *top = x[i]; // expect: warning data-race
}
void runPlainMaximum(const float* x, int n, float* top) { plainMaximum<<<n / 64 + 1, 64>>>(x, n, top); }

// A compare-and-swap loop begins with a plain read.
__global__ void casMaximum(const float* x, int n, float* top) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int* word = reinterpret_cast<int*>(top);
  int old = *word, assumed; // quiet: data-race
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(fmaxf(x[i], __int_as_float(assumed))));
  } while (old != assumed);
}
void runCasMaximum(const float* x, int n, float* top) { casMaximum<<<n / 64 + 1, 64>>>(x, n, top); }

// A spin lock guards the total.
struct Lock {
  int* word;
  __device__ void acquire() { while (atomicCAS(word, 0, 1)) {} __threadfence(); }
  __device__ void release() { __threadfence(); atomicExch(word, 0); }
};
__global__ void lockedAdd(Lock lock, const float* x, float* total) {
  if (threadIdx.x) return;
  lock.acquire();
  *total += x[blockIdx.x]; // quiet: data-race
  lock.release();
}
void runLockedAdd(Lock lock, const float* x, float* total) { lockedAdd<<<8, 32>>>(lock, x, total); }

// Every thread takes the lock, in the form that cannot stall a warp.
__global__ void everyoneLocks(int* lock, volatile int* count) {
  for (bool done = false; !done;) {
    if (atomicExch(lock, 1) == 0) {
      __threadfence();
      *count = *count + 1; // quiet: data-race
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
  }
}
void runEveryoneLocks(int* lock, int* count) { everyoneLocks<<<2, 32>>>(lock, count); }

// The block with the last ticket adds up the others' results.
__device__ unsigned ticketsTaken = 0;
__global__ void lastTicket(const float* x, float* partial, float* total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = x[blockIdx.x];
    __threadfence();
    isLast = atomicInc(&ticketsTaken, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]); // quiet: data-race
}
void runLastTicket(const float* x, float* partial, float* total) {
  lastTicket<<<24, 32>>>(x, partial, total);
}

// The ticket is taken with no fence before it.
__device__ unsigned unfencedTickets = 0;
__global__ void unfencedTicket(const float* x, float* partial, float* total) {
  if (threadIdx.x) return;
  partial[blockIdx.x] = x[blockIdx.x];
  if (atomicAdd(&unfencedTickets, 1) != gridDim.x - 1) return;
  float sum = 0;
  for (int b = 0; b < gridDim.x; ++b) sum += partial[b]; // expect: warning data-race "__threadfence"
  *total = sum;
}
void runUnfencedTicket(const float* x, float* partial, float* total) {
  unfencedTicket<<<6, 32>>>(x, partial, total);
}

// Each block waits for the flag of the block before it.
__global__ void chainedScan(const int* sums, volatile int* prefix, volatile int* ready) {
  if (threadIdx.x) return;
  const int b = blockIdx.x;
  if (b) while (!ready[b - 1]) {}
  __threadfence();
  prefix[b] = sums[b] + (b ? prefix[b - 1] : 0); // quiet: data-race
  __threadfence();
  ready[b] = 1;
}
void runChainedScan(const int* sums, int* prefix, int* ready) {
  cudaMemset(ready, 0, 8 * sizeof(int));
  chainedScan<<<8, 32>>>(sums, prefix, ready);
}

// __syncthreads does not wait for other blocks.
__global__ void barrierForGrid(const float* x, float* squares, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  squares[i] = x[i] * x[i];
  __syncthreads();
  out[i] = i ? squares[i - 1] : 0; // expect: error data-race "one block after another"
}
void runBarrierForGrid(const float* x, float* squares, float* out) {
  barrierForGrid<<<4, 64>>>(x, squares, out);
}

// The host passes one buffer as a stencil's input and output.
__global__ void smooth(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1]; // expect: error data-race
}
void runSmooth(float* v, int n) { smooth<<<(n + 63) / 64, 64>>>(v, v, n); }

// A red-black sweep reads only cells of the other colour.
__global__ void redBlack(float* u, int w, int h, int colour) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x > w - 2 || y > h - 2 || ((x + y) & 1) != colour) return;
  float* p = u + y * w + x;
  *p = 0.25f * (p[-1] + p[1] + p[-w] + p[w]); // quiet: data-race
}
void runRedBlack(float* u, int w, int h) {
  for (int sweep = 0; sweep < 100; ++sweep)
    redBlack<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(u, w, h, sweep & 1);
}

// A histogram without atomics.
__global__ void plainHistogram(const unsigned char* bytes, int n, int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[bytes[i]]++; // expect: warning data-race
}
void runPlainHistogram(const unsigned char* bytes, int n, int* bins) {
  plainHistogram<<<(n + 255) / 256, 256>>>(bytes, n, bins);
}

// A breadth-first step stores the same level from many threads.
__global__ void visit(const int* starts, const int* edges, int* level, int n, int depth, bool* again) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || level[v] != depth) return;
  for (int e = starts[v]; e < starts[v + 1]; ++e)
    if (level[edges[e]] < 0) level[edges[e]] = depth + 1, *again = true; // quiet: data-race
}
void runVisit(const int* starts, const int* edges, int* level, int n, int depth, bool* again) {
  visit<<<(n + 127) / 128, 128>>>(starts, edges, level, n, depth, again);
}

// The winner of a slot in a hash table writes its value.
__global__ void insertKeys(const unsigned* keys, int n, unsigned* slots, int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned at = keys[i] * 2654435761u >> 12;
  while (atomicCAS(&slots[at], ~0u, keys[i]) != ~0u) at = (at + 1) & 0xfffff;
  values[at] = i; // quiet: data-race
}
void runInsertKeys(const unsigned* keys, int n, unsigned* slots, int* values) {
  cudaMemset(slots, 0xff, sizeof(unsigned) << 20);
  insertKeys<<<(n + 127) / 128, 128>>>(keys, n, slots, values);
}

// The counter is read again after the atomic, in place of its result.
__global__ void appendLate(const int* x, int* list, int* size) {
  atomicAdd(size, 1);
  list[*size - 1] = x[threadIdx.x]; // expect: error data-race
}
void runAppendLate(const int* x, int* list, int* size) { appendLate<<<1, 64>>>(x, list, size); }

// Neighbours set different bits of one word.
__global__ void packBits(const float* x, unsigned* bits, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bits[i / 32] |= unsigned(x[i] > 0) << i % 32; // expect: error data-race
}
void runPackBits(const float* x, unsigned* bits, int n) { packBits<<<(n + 127) / 128, 128>>>(x, bits, n); }

// Leading dimensions and increments are the caller's business.
__global__ void rankOne(float* a, int lda, const float* x, int incx, int rows, int cols) {
  const int r = blockIdx.x * 32 + threadIdx.x, c = blockIdx.y * 8 + threadIdx.y;
  if (r < rows && c < cols) a[r + c * lda] += x[r * incx] * x[c * incx]; // quiet: data-race
}
void runRankOne(float* a, int lda, const float* x, int incx, int rows, int cols) {
  rankOne<<<dim3((rows + 31) / 32, (cols + 7) / 8), dim3(32, 8)>>>(a, lda, x, incx, rows, cols);
}

// A transpose in place swaps each pair once.
__global__ void mirror(float* a, int n) {
  const int c = blockIdx.x * 16 + threadIdx.x, r = blockIdx.y * 16 + threadIdx.y;
  if (r >= n || c >= r) return;
  const float lower = a[r * n + c];
  a[r * n + c] = a[c * n + r], a[c * n + r] = lower; // quiet: data-race
}
void runMirror(float* a, int n) { mirror<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, n); }

// A reduction in PTX is atomic.
__global__ void ptxAdd(const float* x, float* total) {
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(total), "f"(x[threadIdx.x]) : "memory"); // quiet: data-race
}
void runPtxAdd(const float* x, float* total) { ptxAdd<<<1, 64>>>(x, total); }

// Rows are as far apart as the image is high, not wide.
__global__ void wrongStride(float* image, int w, int h) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w && y < h) image[y * h + x] *= 2; // expect: error data-race
}
void runWrongStride(float* image) { wrongStride<<<dim3(40, 30), dim3(16, 16)>>>(image, 640, 480); }

// Clamping the index makes the spare threads update the last element again.
__global__ void clampedUpdate(float* v, int n) {
  const int i = min(int(blockIdx.x * blockDim.x + threadIdx.x), n - 1);
  v[i] += 1; // expect: warning data-race
}
void runClampedUpdate(float* v, int n) { clampedUpdate<<<(n + 63) / 64, 64>>>(v, n); }
