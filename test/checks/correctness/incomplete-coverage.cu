// Divisions that round down and lose the last elements.
// args: --select correctness
#include <assert.h>
#include <math.h>
#include <stdlib.h>

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void clear(float* v, int n) {
  if (globalX() < n) v[globalX()] = 0;
}
__global__ void clearAll(float* v) { v[globalX()] = 0; }
__global__ void clearStrided(float* v, int n) {
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) v[i] = 0;
}
__global__ void clearImage(float* v, int w, int h) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (globalX() < w && y < h) v[y * w + globalX()] = 0;
}

// The plain division.
void plain(float* v, int n) { clear<<<n / 256, 256>>>(v, n); } // expect: error incomplete-coverage

// A shift divides too.
void shifted(float* v, int n) { clear<<<n >> 7, 128>>>(v, n); } // expect: error incomplete-coverage

// The integer division comes before the ceil.
void lateCeil(float* v, int n) { clear<<<ceil(n / 64), 64>>>(v, n); } // expect: error incomplete-coverage

// The division is in floating point, and the conversion truncates it.
void truncated(float* v, int n) { clear<<<int(n / 64.0f), 64>>>(v, n); } // expect: error incomplete-coverage

// At least one block is still too few.
void atLeastOne(float* v, int n) { clear<<<max(1, n / 512), 512>>>(v, n); } // expect: error incomplete-coverage

// Constants that do not divide.
void constants(float* v) { clear<<<1000 / 32, 32>>>(v, 1000); } // expect: error incomplete-coverage

// Constants that divide.
void exactConstants(float* v) { clear<<<1024 / 32, 32>>>(v, 1024); } // quiet: incomplete-coverage

// The grid is capped, and the kernel strides.
void cappedStrided(float* v, int n) {
  clearStrided<<<min(n / 256 + 1, 4096), 256>>>(v, n); // quiet: incomplete-coverage
}

// A stride loop picks up what the division drops.
void strided(float* v, int n) { clearStrided<<<max(n / 256, 1), 256>>>(v, n); } // quiet: incomplete-coverage

// Only the rows round down.
void rows(float* v, int w, int h) {
  const dim3 block(32, 8), grid((w + block.x - 1) / block.x, h / block.y);
  clearImage<<<grid, block>>>(v, w, h); // expect: error incomplete-coverage
}

// A frame whose height is no multiple of the block.
void frame(float* v) {
  clearImage<<<dim3(1920 / 16, 1080 / 16), dim3(16, 16)>>>(v, 1920, 1080); // expect: error incomplete-coverage
}

// The size is asserted to divide.
void asserted(float* v, int n) {
  assert(n % 256 == 0);
  clearAll<<<n / 256, 256>>>(v); // quiet: incomplete-coverage
}

// Other sizes are refused.
void refused(float* v, int n) {
  if (n / 256 * 256 != n) abort();
  clearAll<<<n / 256, 256>>>(v); // quiet: incomplete-coverage
}

// The size is a multiple by construction.
void byConstruction(float* v, int pages) {
  const int n = pages * 1024;
  clear<<<n / 256, 256>>>(v, n); // quiet: incomplete-coverage
}

// The size is a power of two no smaller than the block.
void powerOfTwo(float* v, int wanted) {
  int n = 256;
  while (n < wanted) n *= 2;
  clear<<<n / 256, 256>>>(v, n); // quiet: incomplete-coverage
}

// A second launch takes the rest.
void secondLaunch(float* v, int n) {
  const int whole = n / 256, rest = n - whole * 256;
  if (whole) clearAll<<<whole, 256>>>(v); // quiet: incomplete-coverage
  if (rest) clear<<<1, 256>>>(v + whole * 256, rest);
}

// A fill takes the rest.
void fillRest(float* v, int n) {
  clearAll<<<n / 256, 256>>>(v); // quiet: incomplete-coverage
  cudaMemset(v + (n & ~255), 0, (n & 255) * sizeof(float));
}

// A second loop takes the columns that the unrolled one leaves.
__global__ void unrolled(const float* a, float* sums, int cols) {
  a += threadIdx.x * cols;
  float sum = 0;
  int c = 0;
  for (int t = 0; t < cols / 4; ++t, c += 4) // quiet: incomplete-coverage
    sum += a[c] + a[c + 1] + a[c + 2] + a[c + 3];
  for (; c < cols; ++c) sum += a[c];
  sums[threadIdx.x] = sum;
}
void runUnrolled(const float* a, float* sums, int cols) { unrolled<<<1, 32>>>(a, sums, cols); }

// The last thread's share runs to the end.
__global__ void lastTakesRest(float* v, int n) {
  const int each = n / blockDim.x, begin = threadIdx.x * each;
  const int end = threadIdx.x == blockDim.x - 1 ? n : begin + each;
  for (int i = begin; i < end; ++i) v[i] = 0; // quiet: incomplete-coverage
}
void runLastTakesRest(float* v, int n) { lastTakesRest<<<1, 64>>>(v, n); }

// Pooling drops an odd row by design.
__global__ void pool(const float* in, float* out, int outputs) {
  const int i = globalX();
  if (i < outputs) out[i] = fmaxf(in[2 * i], in[2 * i + 1]);
}
void runPool(const float* in, float* out, int n) {
  pool<<<(n / 2 + 63) / 64, 64>>>(in, out, n / 2); // quiet: incomplete-coverage
}

// A reversal leaves the middle element alone.
__global__ void reverse(float* v, int n) {
  for (int i = threadIdx.x; i < n / 2; i += blockDim.x) { // quiet: incomplete-coverage
    const float low = v[i];
    v[i] = v[n - 1 - i], v[n - 1 - i] = low;
  }
}
void runReverse(float* v, int n) { reverse<<<1, 64>>>(v, n); }

// The grid is capped, and the kernel has no loop.
void capped(float* v, int n) {
  clear<<<min((n + 255) / 256, 4096), 256>>>(v, n); // expect: warning incomplete-coverage
}

// The grid is rounded up for larger blocks than are launched.
void otherBlock(float* v, int n) { clear<<<(n + 255) / 256, 128>>>(v, n); } // expect: warning incomplete-coverage

// The grid's width and height are swapped.
void swapped(float* v) {
  clearImage<<<dim3(480 / 16, 640 / 16), dim3(16, 16)>>>(v, 640, 480); // expect: warning incomplete-coverage
}

// A tile loop drops the last columns.
__global__ void wholeTiles(const float* a, float* sums, int cols) {
  float sum = 0;
  for (int t = 0; t < cols / 32; ++t) // expect: warning incomplete-coverage
    sum += a[blockIdx.x * cols + t * 32 + threadIdx.x];
  atomicAdd(sums + blockIdx.x, sum);
}
void runWholeTiles(const float* a, float* sums, int rows, int cols) {
  wholeTiles<<<rows, 32>>>(a, sums, cols);
}

// Each thread takes two elements, a block apart.
__global__ void twoEach(const float* in, float* sum, int n) {
  const int i = blockIdx.x * 2 * blockDim.x + threadIdx.x;
  float x = i < n ? in[i] : 0;
  if (i + blockDim.x < n) x += in[i + blockDim.x];
  atomicAdd(sum, x);
}
void runTwoEach(const float* in, float* sum, int n) {
  twoEach<<<(n + 127) / 128, 64>>>(in, sum, n); // quiet: incomplete-coverage
}

// One guard serves a whole vector, since the size divides.
__global__ void wholeVectors(float* v, int n) {
  if (4 * globalX() < n) reinterpret_cast<float4*>(v)[globalX()] = {};
}
void runWholeVectors(float* v, int n) {
  if (n % 4 == 0) wholeVectors<<<(n / 4 + 63) / 64, 64>>>(v, n); // quiet: incomplete-coverage
}

// The lower half of the threads serves both halves of the data.
__global__ void bothHalves(float* v, int n) {
  const int i = globalX(), j = i + gridDim.x * blockDim.x;
  if (i < n) v[i] = 0;
  if (j < n) v[j] = 0;
}
void runBothHalves(float* v, int n) {
  bothHalves<<<(n + 127) / 128, 64>>>(v, n); // quiet: incomplete-coverage
}

// Launches take the data slice by slice, each guarded by the whole size.
__global__ void slice(float* v, int first, int n) {
  if (first + globalX() < n) v[first + globalX()] = 0;
}
void runSlices(float* v, int n) {
  for (int first = 0; first < n; first += 1024) slice<<<4, 256>>>(v, first, n); // quiet: incomplete-coverage
}

// The guard is a capacity, and the grid covers what is in use.
__global__ void underCapacity(float* v, int capacity) {
  if (globalX() < capacity) v[globalX()] = 0;
}
void runUnderCapacity(float* v, int used) {
  underCapacity<<<(used + 63) / 64, 64>>>(v, 1 << 20); // quiet: incomplete-coverage
}

// A transposing tile is twice as tall as its block.
__global__ void tallTile(float* v, int w, int h) {
  const int y = blockIdx.y * 16 + threadIdx.y;
  if (globalX() >= w || y >= h) return;
  v[y * w + globalX()] = 0;
  if (y + 8 < h) v[(y + 8) * w + globalX()] = 0;
}
void runTallTile(float* v, int w, int h) {
  tallTile<<<dim3((w + 31) / 32, (h + 15) / 16), dim3(32, 8)>>>(v, w, h); // quiet: incomplete-coverage
}

// A single block serves an input that the caller keeps small.
__global__ void oneBlock(float* v, int n) {
  if (globalX() < n) v[globalX()] = 0;
}
void runOneBlock(float* v, int n) { oneBlock<<<1, 256>>>(v, n); } // quiet: incomplete-coverage

// The grid is sized for the next level of a pairwise sum.
__global__ void foldHalves(float* v, int n) {
  const int half = (n + 1) / 2;
  if (globalX() + half < n) v[globalX()] += v[globalX() + half];
}
void runFoldHalves(float* v, int n) {
  foldHalves<<<(n / 2 + 63) / 64, 64>>>(v, n); // quiet: incomplete-coverage
}

// The grid covers the inside of a stencil, and the guard the whole.
__global__ void inside(const float* in, float* out, int n) {
  const int i = globalX() + 1;
  if (i < n - 1) out[i] = in[i - 1] + in[i + 1];
}
void runInside(const float* in, float* out, int n) {
  inside<<<(n - 2 + 63) / 64, 64>>>(in, out, n); // quiet: incomplete-coverage
}

// The first block is done already; the rest is launched on its own, with the length of the whole.
__global__ void addToRest(int* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}
void runAddToRest(int* v) { addToRest<<<255, 256>>>(v + 256, 65536); } // quiet: incomplete-coverage

// A loop that counts up to a multiple rounds up.
void paddedByLoop(float* v, int n) {
  int padded = n;
  while (padded % 64 != 0) ++padded;
  dim3 grid(padded / 64);
  clear<<<grid, 64>>>(v, n); // quiet: incomplete-coverage
}
void paddedByMask(float* v, int n) {
  int padded = n;
  for (; padded & 127; padded += 1) {}
  clear<<<padded / 128, 128>>>(v, n); // quiet: incomplete-coverage
}
void paddedForSmallerBlocks(float* v, int n) {
  int padded = n;
  while (padded % 32) padded++;
  clear<<<padded / 512, 512>>>(v, n); // expect: error incomplete-coverage
}
