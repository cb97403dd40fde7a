// Correct code that looks wrong.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
template <class T> T* allocate(size_t count) {
  T* p;
  cudaMalloc(&p, count * sizeof(T));
  return p;
}
__host__ __device__ inline int ceilDiv(int a, int b) { return (a + b - 1) / b; }
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }

// Blocks overlap by a halo, and only their inner threads store.
__global__ void overlapping(const float* in, float* out, int n) {
  __shared__ float s[64];
  const int i = blockIdx.x * 60 + threadIdx.x - 2;
  s[threadIdx.x] = i >= 0 && i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x >= 2 && threadIdx.x < 62 && i < n)
    out[i] = s[threadIdx.x - 2] + s[threadIdx.x + 2]; // quiet: out-of-bounds, data-race
}
void runOverlapping(int n) { overlapping<<<ceilDiv(n, 60), 64>>>(allocate<float>(n), allocate<float>(n), n); }

// A valid convolution has fewer outputs than inputs.
__global__ void valid(const float* in, float* out, int n, int taps) {
  if (globalX() > n - taps) return;
  float sum = 0;
  for (int k = 0; k < taps; ++k) sum += in[globalX() + k]; // quiet: out-of-bounds
  out[globalX()] = sum;
}
void runValid(const float* in, float* out, int n) {
  valid<<<ceilDiv(n - 5 + 1, 64), 64>>>(in, out, n, 5); // quiet: incomplete-coverage
}

// Indices count from one, as in Fortran.
__global__ void fromOne(float* u, int n) {
  const int i = globalX() + 1;
  if (i <= n) u[i] = 0; // quiet: out-of-bounds
}
void runFromOne(float* u, int n) { fromOne<<<ceilDiv(n, 64), 64>>>(u, n); }

// An inclusive last index.
__global__ void inclusive(float* v, int first, int last) {
  if (first + globalX() <= last) v[first + globalX()] = 0; // quiet: out-of-bounds
}
void runInclusive(float* v, int first, int last) {
  inclusive<<<(last - first) / 64 + 1, 64>>>(v, first, last);
}

// Three channels for each pixel, from an unseen buffer.
__global__ void grey(const uint8_t* rgb, uint8_t* out, int pixels) {
  const int i = globalX();
  if (i < pixels) out[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3; // quiet: out-of-bounds
}
void runGrey(const uint8_t* rgb, uint8_t* out, int pixels) {
  grey<<<ceilDiv(pixels, 64), 64>>>(rgb, out, pixels);
}

// The second half of an unseen buffer gates the first.
__global__ void gated(const float* in, float* out, int n) {
  if (globalX() < n) out[globalX()] = in[globalX()] * in[globalX() + n]; // quiet: out-of-bounds
}
void runGated(const float* in, float* out, int n) { gated<<<ceilDiv(n, 64), 64>>>(in, out, n); }

// One random state for each thread that is launched.
__global__ void seed(uint64_t* states) { states[globalX()] = globalX(); } // quiet: missing-bounds-check
void runSeed(int n) {
  const int blocks = ceilDiv(n, 64);
  seed<<<blocks, 64>>>(allocate<uint64_t>(blocks * 64));
}

// A quantised row is a whole number of blocks of 32.
struct Packed { float scale; int8_t codes[32]; };
__global__ void unpack(const Packed* in, float* out) {
  out[globalX()] = in[blockIdx.x].scale * in[blockIdx.x].codes[threadIdx.x];
}
void runUnpack(int blocks) {
  const int n = blocks * 32;
  unpack<<<n / 32, 32>>>(allocate<Packed>(n / 32), allocate<float>(n)); // quiet: incomplete-coverage
}

// Patches that do not fit are dropped from the output too.
__global__ void patches(const float* image, float* out, int w) {
  atomicAdd(out + blockIdx.y * gridDim.x + blockIdx.x, image[globalY() * w + globalX()]);
}
void runPatches(int w, int h) {
  patches<<<dim3(w / 8, h / 8), dim3(8, 8)>>>(allocate<float>(w * h), allocate<float>(w / 8 * (h / 8)), w); // quiet: incomplete-coverage
}

// A head's size is the width over the number of heads.
__global__ void perHead(float* v, int width, int heads) {
  const int size = width / heads;
  for (int c = threadIdx.x; c < size; c += blockDim.x) // quiet: incomplete-coverage
    v[blockIdx.x * size + c] = 0;
}
void runPerHead(float* v, int width, int heads) { perHead<<<heads, 64>>>(v, width, heads); }

// A total over a row's length counts the rows.
__global__ void perRow(float* v, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x) v[blockIdx.x * width + c] = 0;
}
void runPerRow(float* v, int total, int width) {
  perRow<<<total / width, 64>>>(v, width); // quiet: incomplete-coverage
}

// A size in bytes over the size of an element counts the elements.
__global__ void perWord(uint32_t* v, size_t words) {
  for (size_t i = threadIdx.x; i < words; i += blockDim.x) v[i] = 0;
}
void runPerWord(uint32_t* v, size_t bytes) {
  perWord<<<1, 64>>>(v, bytes / sizeof(uint32_t)); // quiet: incomplete-coverage
}

// The last, partial tile is taken before the loop over whole ones.
__global__ void restFirst(const float* v, float* sum, int n) {
  const int rest = n % 32;
  float x = threadIdx.x < rest ? v[threadIdx.x] : 0;
  for (int t = 0; t < n / 32; ++t) x += v[rest + t * 32 + threadIdx.x]; // quiet: incomplete-coverage
  atomicAdd(sum, x);
}
void runRestFirst(float* sum, int n) { restFirst<<<1, 32>>>(allocate<float>(n), sum, n); }

// The last block also takes what the division leaves.
__global__ void lastBlockLoops(float* v, int n) {
  v[globalX()] = 0;
  if (blockIdx.x == gridDim.x - 1 && globalX() + 64 < n) v[globalX() + 64] = 0;
}
void runLastBlockLoops(int n) {
  if (n >= 64) lastBlockLoops<<<n / 64, 64>>>(allocate<float>(n), n); // quiet: incomplete-coverage
}

// The host takes the rest itself.
__global__ void wholeBlocks(float* v) { v[globalX()] = 0; }
void restOnHost(int n) {
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  if (n >= 64) wholeBlocks<<<n / 64, 64>>>(v); // quiet: incomplete-coverage
  cudaDeviceSynchronize();
  for (int i = n / 64 * 64; i < n; ++i) v[i] = 0;
}

// Full blocks take a path with no guard.
__global__ void fastPath(float* v, int n) {
  if ((blockIdx.x + 1) * 256 <= n)
    reinterpret_cast<float4*>(v)[globalX()] = {}; // quiet: missing-bounds-check
  else for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += 64) v[i] = 0;
}
void runFastPath(float* v, int n) { fastPath<<<ceilDiv(n, 256), 64>>>(v, n); }

// Spare threads wrap round and read what others read.
__global__ void wraps(const float* in, float* out, int n) {
  const float x = in[globalX() % n]; // quiet: missing-bounds-check
  if (globalX() < n) out[globalX()] = x;
}
void runWraps(const float* in, float* out, int n) { wraps<<<ceilDiv(n, 64), 64>>>(in, out, n); }

// Spare threads store the last element's value again.
__global__ void storesAgain(const float* in, float* out, int n) {
  const int i = min(globalX(), n - 1);
  out[i] = sqrtf(in[i]); // quiet: data-race
}
void runStoresAgain(const float* in, float* out, int n) { storesAgain<<<ceilDiv(n, 64), 64>>>(in, out, n); }

// Every block builds the same small table in its own shared memory, with no guard on the thread.
__global__ void ownTable(const float* table, float* v, int n) {
  __shared__ float s[64];
  s[threadIdx.x] = table[threadIdx.x]; // quiet: missing-bounds-check
  __syncthreads();
  if (globalX() < n) v[globalX()] = s[globalX() * 7 % 64];
}
void runOwnTable(const float* table, float* v, int n) { ownTable<<<ceilDiv(n, 64), 64>>>(table, v, n); }

// A guard in floating point.
__global__ void floatGuard(float* v, float length) {
  if (globalX() * 0.5f < length) v[globalX()] = 0; // quiet: missing-bounds-check
}
void runFloatGuard(int n) { floatGuard<<<ceilDiv(n, 64), 64>>>(allocate<float>(n), n * 0.5f); }

// A triangle's index is decoded with a square root.
__global__ void triangle(float* m, int n) {
  const int k = globalX();
  if (k >= n * (n + 1) / 2) return;
  const int r = (sqrt(8.0 * k + 1) - 1) / 2, c = k - r * (r + 1) / 2;
  m[r * n + c] += 1; // quiet: data-race, out-of-bounds
}
void runTriangle(int n) { triangle<<<ceilDiv(n * (n + 1) / 2, 64), 64>>>(allocate<float>(n * n), n); }

// Bits are spread into a Morton index by intrinsics.
__global__ void morton(float* v) {
  const unsigned code = __byte_perm(threadIdx.x, threadIdx.y, 0x1140);
  unsigned low;
  asm("bfe.u32 %0, %1, 0, 4;" : "=r"(low) : "r"(code));
  v[__umulhi(code, 1u << 24) * 16 + low] += 1; // quiet: data-race, out-of-bounds
}
void runMorton() { morton<<<1, dim3(16, 16)>>>(allocate<float>(256)); }

// Division by a multiplier that the host has worked out.
struct FastDivisor {
  unsigned divisor, multiplier, shift = 0;
  explicit FastDivisor(unsigned d) : divisor(d) {
    while ((1u << shift) < d) ++shift;
    multiplier = ((1ull << 32) * ((1ull << shift) - d)) / d + 1;
  }
  __device__ unsigned divide(unsigned n) const { return (__umulhi(n, multiplier) + n) >> shift; }
};
__global__ void fastDivided(float* v, FastDivisor cols, int rows) {
  const unsigned r = cols.divide(globalX()), c = globalX() - r * cols.divisor;
  if (r < rows) v[c * rows + r] += 1; // quiet: data-race, out-of-bounds
}
void runFastDivided(int rows, int cols) {
  fastDivided<<<ceilDiv(rows * cols, 64), 64>>>(allocate<float>(rows * cols), FastDivisor(cols), rows);
}

// The block is the next power of two, found by bit tricks.
__global__ void paddedTree(const float* v, int n, float* sum) {
  extern __shared__ float s[];
  s[threadIdx.x] = threadIdx.x < n ? v[threadIdx.x] : 0;
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * d) == 0) s[threadIdx.x] += s[threadIdx.x + d]; // quiet: out-of-bounds
  }
  if (threadIdx.x == 0) *sum = *s;
}
void runPaddedTree(const float* v, int n, float* sum) {
  if (n < 2 || n > 1024) return;
  const int byClz = 1 << (32 - __builtin_clz(n - 1)), byLog = pow(2, ceil(log2(n)));
  paddedTree<<<1, byClz, byClz * sizeof(float)>>>(v, n, sum);
  paddedTree<<<1, byLog, byLog * sizeof(float)>>>(v, n, sum);
}

// An unseen function chooses a block that suits the tree.
int chooseBlock(int n);
__global__ void chosenTree(const float* v, float* sum) {
  extern __shared__ float s[];
  float x = v[threadIdx.x];
  for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d); // quiet: warp-mask
  s[threadIdx.x] = x;
  for (unsigned d = 32; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * d) == 0) s[threadIdx.x] += s[threadIdx.x + d]; // quiet: out-of-bounds
  }
  if (threadIdx.x == 0) *sum = *s;
}
void runChosenTree(const float* v, int n, float* sum) {
  const int threads = chooseBlock(n);
  chosenTree<<<1, threads, threads * sizeof(float)>>>(v, sum);
}

// Each thread keeps a column of shared memory to itself, with no barrier.
__global__ void ownColumn(const uint8_t* in, int* out) {
  __shared__ int counts[16][64];
  for (auto& row : counts) row[threadIdx.x] = 0;
  for (int k = 0; k < 8; ++k) ++counts[in[k * 64 + threadIdx.x] >> 4][threadIdx.x]; // quiet: data-race
  for (int b = 0; b < 16; ++b) atomicAdd(out + b, counts[b][threadIdx.x]);
}
void runOwnColumn(const uint8_t* in, int* out) { ownColumn<<<1, 64>>>(in, out); }

// Warps take turns at one accumulator.
__global__ void takeTurns(const float* in, float* out) {
  __shared__ float sum[32];
  for (int turn = 0; turn < 4; ++turn) {
    if (threadIdx.y == turn)
      sum[threadIdx.x] = (turn ? sum[threadIdx.x] : 0) + in[turn * 32 + threadIdx.x]; // quiet: data-race
    __syncthreads();
  }
  if (threadIdx.y == 0) out[threadIdx.x] = sum[threadIdx.x];
}
void runTakeTurns(const float* in, float* out) { takeTurns<<<1, dim3(32, 4)>>>(in, out); }

// A plain read filters out most of the atomics.
__global__ void filteredMinimum(const int* in, int* low) {
  if (in[globalX()] < *low) atomicMin(low, in[globalX()]); // quiet: data-race
}
void runFilteredMinimum(const int* in, int* low) { filteredMinimum<<<4, 64>>>(in, low); }

// A search stops once any thread has raised the flag.
__global__ void search(const int* in, int n, int key, volatile int* found) {
  for (int i = globalX(); i < n && !*found; i += gridDim.x * blockDim.x)
    if (in[i] == key) *found = 1; // quiet: data-race
}
void runSearch(const int* in, int n, int key, int* found) { search<<<4, 64>>>(in, n, key, found); }

// Each particle follows its own list of neighbours, and updates only itself.
__global__ void forces(const int* neighbours, float4* particles, int n) {
  if (globalX() >= n) return;
  for (int k = 0; k < 4; ++k)
    particles[globalX()].w += particles[neighbours[4 * globalX() + k]].x; // quiet: data-race
}
void runForces(const int* neighbours, float4* particles, int n) {
  forces<<<ceilDiv(n, 64), 64>>>(neighbours, particles, n);
}

// Elements of one colour share no node, but the source does not say so.
__global__ void assemble(const int2* elements, const int* ofColour, int count, float* nodes) {
  if (globalX() >= count) return;
  const int2 ends = elements[ofColour[globalX()]];
  nodes[ends.x] += 1, nodes[ends.y] -= 1; // expect: warning data-race "load the same index"
}
void runAssemble(const int2* elements, const int* ofColour, int count, float* nodes) {
  assemble<<<ceilDiv(count, 64), 64>>>(elements, ofColour, count, nodes);
}

// A list of pointers gives each block a tensor of its own.
struct TensorList { float* data[4]; int size[4]; };
__global__ void multiTensor(TensorList list) {
  for (int i = threadIdx.x; i < list.size[blockIdx.x]; i += blockDim.x)
    list.data[blockIdx.x][i] *= 2; // quiet: data-race
}
void runMultiTensor(TensorList list) { multiTensor<<<4, 64>>>(list); }

// Each launch fills one diagonal of a table from the one before.
__global__ void diagonal(int* table, int n, int d) {
  const int r = max(0, d - n + 1) + globalX(), c = d - r;
  if (r < n && c >= 0)
    table[r * n + c] = (r ? table[(r - 1) * n + c] : 0) + (c ? table[r * n + c - 1] : 0); // quiet: data-race, out-of-bounds
}
void runDiagonals(int n) {
  int* table = allocate<int>(n * n);
  for (int d = 0; d < 2 * n - 1; ++d) diagonal<<<ceilDiv(min(d + 1, 2 * n - 1 - d), 64), 64>>>(table, n, d);
}

// A 16-bit atomic is made of a 32-bit one.
__global__ void narrowAtomic(uint16_t* counts) {
  const auto address = reinterpret_cast<uintptr_t>(counts + threadIdx.x % 6);
  atomicAdd(reinterpret_cast<unsigned*>(address & ~uintptr_t(3)), address & 2 ? 0x10000 : 1); // quiet: out-of-bounds
}
void runNarrowAtomic() { narrowAtomic<<<1, 64>>>(allocate<uint16_t>(6)); }

// A misaligned head and tail are peeled off by the pointer's address.
__global__ void peeled(float* v, int n) {
  const int head = min(n, int(-reinterpret_cast<uintptr_t>(v) % 16 / 4)), body = (n - head) / 4;
  if (threadIdx.x < head) v[threadIdx.x] = 1;
  for (int i = threadIdx.x; i < body; i += blockDim.x) // quiet: out-of-bounds, incomplete-coverage
    reinterpret_cast<float4*>(v + head)[i] = {};
  for (int i = head + 4 * body + threadIdx.x; i < n; i += blockDim.x) v[i] = 2;
}
void runPeeled(int n) { peeled<<<1, 64>>>(allocate<float>(n + 1) + 1, n); }

// The differences of n values are one fewer.
__global__ void differences(const float* in, float* out, int n) {
  if (globalX() + 1 < n) out[globalX()] = in[globalX() + 1] - in[globalX()]; // quiet: out-of-bounds
}
void runDifferences(const float* in, float* out, int n) {
  differences<<<(n + 62) / 64, 64>>>(in, out, n); // quiet: incomplete-coverage
}
