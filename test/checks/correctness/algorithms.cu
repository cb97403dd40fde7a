// Whole algorithms as projects write them, right and wrong.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <assert.h>
#include <cuda_fp16.h>
#include <mma.h>
#include <stdint.h>
template <class T> T* allocate(size_t count) {
  T* p;
  cudaMalloc(&p, count * sizeof(T));
  return p;
}
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// One step of a bitonic sort in global memory; the lower partner swaps.
__global__ void bitonicStep(float* v, unsigned j, unsigned k) {
  const unsigned i = globalX(), partner = i ^ j;
  if (partner <= i || (v[i] > v[partner]) != ((i & k) == 0)) return;
  const float mine = v[i];
  v[i] = v[partner], v[partner] = mine; // quiet: data-race, out-of-bounds
}
void bitonicSort(int logSize) {
  if (logSize < 6 || logSize > 24) return;
  const unsigned n = 1u << logSize;
  float* v = allocate<float>(n);
  for (unsigned k = 2; k <= n; k *= 2)
    for (unsigned j = k / 2; j; j /= 2) bitonicStep<<<n / 64, 64>>>(v, j, k);
}

// The butterflies of a transform touch disjoint pairs.
__global__ void butterflies(float2* v) {
  __shared__ float2 s[128];
  for (int i = threadIdx.x; i < 128; i += 64) s[__brev(i) >> 25] = v[i];
  for (int span = 1; span < 128; span *= 2) {
    __syncthreads();
    const int low = threadIdx.x / span * 2 * span + threadIdx.x % span;
    const float2 a = s[low], b = s[low + span];
    s[low] = {a.x + b.x, a.y + b.y}, s[low + span] = {a.x - b.x, a.y - b.y}; // quiet: data-race
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 128; i += 64) v[i] = s[i];
}
void runButterflies() { butterflies<<<1, 64>>>(allocate<float2>(128)); }

// Elimination overwrites the column that the rest of the row still needs.
__global__ void eliminate(float* a, int n, int pivot) {
  const int r = pivot + 1 + blockIdx.x;
  for (int c = pivot + threadIdx.x; c < n; c += blockDim.x)
    a[r * n + c] -= a[r * n + pivot] / a[pivot * n + pivot] * a[pivot * n + c]; // expect: error data-race
}
void runEliminate(float* a, int n) {
  for (int pivot = 0; pivot + 1 < n; ++pivot) eliminate<<<n - pivot - 1, 64>>>(a, n, pivot);
}

// An update that starts right of the pivot leaves its column alone.
__global__ void updateRest(float* a, int n, int pivot) {
  const int r = pivot + 1 + blockIdx.x;
  for (int c = pivot + 1 + threadIdx.x; c < n; c += blockDim.x)
    a[r * n + c] -= a[r * n + pivot] * a[pivot * n + c]; // quiet: data-race
}
void runUpdateRest(int n) {
  float* a = allocate<float>(n * n);
  for (int pivot = 0; pivot + 1 < n; ++pivot) updateRest<<<n - pivot - 1, 64>>>(a, n, pivot);
}

// A warp for each row of a sparse matrix.
__global__ void sparseRows(const int* starts, const int* columns, const float* values, const float* x,
                           float* y, int rows) {
  const int row = globalX() / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int e = starts[row] + lane; e < starts[row + 1]; e += 32)
    sum += values[e] * x[columns[e]]; // quiet: out-of-bounds
  for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (lane == 0) y[row] = sum;
}
void runSparseRows(int rows, int entries) {
  sparseRows<<<(rows + 3) / 4, 128>>>(allocate<int>(rows + 1), allocate<int>(entries), allocate<float>(entries),
                                     allocate<float>(rows), allocate<float>(rows), rows);
}

// A rotary embedding turns pairs that are half a head apart.
__global__ void rotate(__half* q, const float2* angles, int headSize) {
  q += (blockIdx.x * gridDim.y + blockIdx.y) * headSize;
  const int i = threadIdx.x, j = i + headSize / 2;
  const float a = __half2float(q[i]), b = __half2float(q[j]);
  q[i] = __float2half(a * angles[i].x - b * angles[i].y); // quiet: data-race
  q[j] = __float2half(a * angles[i].y + b * angles[i].x);
}
void runRotate(__half* q, const float2* angles, int tokens, int heads, int headSize) {
  rotate<<<dim3(tokens, heads), headSize / 2>>>(q, angles, headSize);
}

// Two threads pack their nibbles into one byte.
__global__ void packNibbles(const float* in, uint8_t* out) {
  uint8_t& pair = out[globalX() / 2];
  const int code = __float2int_rn(in[globalX()]) & 15;
  pair = globalX() % 2 ? (pair & 15) | code << 4 : (pair & 240) | code; // expect: error data-race
}
void runPackNibbles() { packNibbles<<<4, 64>>>(allocate<float>(256), allocate<uint8_t>(128)); }

// A swizzled tile is a permutation of its rows.
__global__ void swizzled(const float* in, float* out) {
  __shared__ float tile[32 * 32];
  const auto at = [](int r, int c) { return r * 32 + (c ^ r); };
  for (int r = threadIdx.y; r < 32; r += 8)
    tile[at(r, threadIdx.x)] = in[r * 32 + threadIdx.x]; // quiet: data-race
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8) out[r * 32 + threadIdx.x] = tile[at(threadIdx.x, r)];
}
void runSwizzled() { swizzled<<<1, dim3(32, 8)>>>(allocate<float>(1024), allocate<float>(1024)); }

// Each warp multiplies its own fragment and stages it in shared memory.
__global__ void tensorCores(const __half* a, const __half* b, float* c) {
  using namespace nvcuda::wmma;
  __shared__ float staged[2][256];
  const int warp = threadIdx.x / 32;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  load_matrix_sync(left, a + warp * 256, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(staged[warp], sum, 16, mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 64)
    c[i] = staged[0][i] + staged[1][i]; // quiet: uninitialized-shared, data-race
}
void runTensorCores() {
  tensorCores<<<1, 64>>>(allocate<__half>(512), allocate<__half>(256), allocate<float>(256));
}

// A block reserves room in a global list for what it found.
__global__ void reserveByBlock(const int* in, int n, int* list, int* size) {
  __shared__ int found, base;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  const int slot = globalX() < n && in[globalX()] % 3 == 0 ? atomicAdd(&found, 1) : -1;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(size, found);
  __syncthreads();
  if (slot >= 0) list[base + slot] = globalX(); // quiet: data-race, out-of-bounds
}
void runReserveByBlock(int n) {
  reserveByBlock<<<(n + 63) / 64, 64>>>(allocate<int>(n), n, allocate<int>(n), allocate<int>(1));
}

// A counting sort takes slots from cursors that a scan has set apart.
__global__ void scatterByKey(const int* keys, int* cursors, int* sorted, int n) {
  if (globalX() < n) sorted[atomicAdd(cursors + keys[globalX()], 1)] = globalX(); // quiet: data-race
}
void runScatterByKey(const int* keys, int* cursors, int n) {
  scatterByKey<<<(n + 63) / 64, 64>>>(keys, cursors, allocate<int>(n), n);
}

// Where the sorted keys change, a thread records the end of a cell.
__global__ void cellBounds(const int* keys, int2* cells, int n) {
  const int i = globalX();
  if (i >= n) return;
  if (i == 0 || keys[i] != keys[i - 1]) cells[keys[i]].x = i; // quiet: data-race
  if (i == n - 1 || keys[i] != keys[i + 1]) cells[keys[i]].y = i + 1;
}
void runCellBounds(int2* cells, int n) { cellBounds<<<(n + 63) / 64, 64>>>(allocate<int>(n), cells, n); }

// The second child to arrive merges both boxes of a tree's node.
__global__ void refit(const int* parents, const int2* children, int* arrivals, volatile float* extents,
                      int leaves) {
  if (globalX() >= leaves) return;
  for (int node = parents[leaves - 1 + globalX()]; node >= 0; node = parents[node]) {
    __threadfence();
    if (atomicAdd(arrivals + node, 1) == 0) return;
    extents[node] = fmaxf(extents[children[node].x], extents[children[node].y]); // quiet: data-race
  }
}
void runRefit(const int* parents, const int2* children, int* arrivals, float* extents, int leaves) {
  refit<<<(leaves + 63) / 64, 64>>>(parents, children, arrivals, extents, leaves);
}

// A grid-wide barrier made of a counter.
__global__ void handMadeBarrier(float* v, float* out, unsigned* arrived) {
  v[globalX()] = threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (*(volatile unsigned*)arrived < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  out[globalX()] = v[gridDim.x * blockDim.x - 1 - globalX()]; // quiet: data-race
}
void runHandMadeBarrier(float* v, float* out, unsigned* arrived) {
  cudaMemset(arrived, 0, sizeof *arrived);
  handMadeBarrier<<<8, 64>>>(v, out, arrived);
}

// A running total is carried from tile to tile, and updated too early.
__global__ void carriedTotal(int* v, int tiles) {
  __shared__ int carry;
  if (threadIdx.x == 0) carry = 0;
  for (int t = 0; t < tiles; ++t) {
    __syncthreads();
    const int x = v[t * 64 + threadIdx.x] += carry;
    if (threadIdx.x == 63) carry = x; // expect: error data-race
  }
}
void runCarriedTotal(int* v, int tiles) { carriedTotal<<<1, 64>>>(v, tiles); }

// Several time steps inside one tile, with one barrier for each.
__global__ void stepsInTile(float* v, int steps) {
  __shared__ float s[66];
  const int t = threadIdx.x + 1;
  s[t] = v[t];
  if (t == 1) s[0] = s[65] = 0;
  __syncthreads();
  while (steps--) {
    const float next = s[t - 1] + s[t + 1]; // expect: error data-race
    __syncthreads();
    s[t] = next;
  }
  v[t] = s[t];
}
void runStepsInTile(float* v, int steps) { stepsInTile<<<1, 64>>>(v, steps); }

// Only the path behind a flag has the race.
__global__ void optionalSum(const float* v, float* total, bool wantsTotal) {
  if (wantsTotal && total != nullptr) *total += v[threadIdx.x]; // expect: error data-race
}
void runOptionalSum(const float* v, float* total, bool wantsTotal) {
  optionalSum<<<1, 64>>>(v, total, wantsTotal);
}

// A padded convolution tests its window against the image.
__global__ void convolve(const float* in, float* out, int w, int h, int outW, int outH, int size, int stride,
                         int pad) {
  if (globalX() >= outW * outH) return;
  float sum = 0;
  for (int k = 0; k < size * size; ++k) {
    const int x = globalX() % outW * stride - pad + k % size, y = globalX() / outW * stride - pad + k / size;
    if (x >= 0 && x < w && y >= 0 && y < h) sum += in[y * w + x]; // quiet: out-of-bounds
  }
  out[globalX()] = sum;
}
void runConvolve(int w, int h, int size, int stride, int pad) {
  const int outW = (w + 2 * pad - size) / stride + 1, outH = (h + 2 * pad - size) / stride + 1;
  convolve<<<(outW * outH + 63) / 64, 64>>>(allocate<float>(w * h), allocate<float>(outW * outH), w, h, outW,
                                            outH, size, stride, pad);
}

// A resize samples one pixel past the last, by an index in floating point.
__global__ void enlarge(const float* in, float* out, int from, int to) {
  if (globalX() >= to) return;
  const int left = floorf(globalX() * float(from) / to);
  out[globalX()] = in[left] + in[left + 1]; // expect: error out-of-bounds
}
void runEnlarge() { enlarge<<<4, 64>>>(allocate<float>(100), allocate<float>(250), 100, 250); }

// A loaded count limits a walk through a fixed list of neighbours.
__global__ void neighbours(const int* counts, const float* in, float* out) {
  float near[8];
  const int count = counts[threadIdx.x];
  for (int k = 0; k < count; ++k) near[k] = in[threadIdx.x * 8 + k]; // quiet: out-of-bounds
  out[threadIdx.x] = count ? near[count / 2] : 0;
}
void runNeighbours() { neighbours<<<1, 64>>>(allocate<int>(64), allocate<float>(512), allocate<float>(64)); }

// The winner of an argmax, found by comparing with the maximum, records itself.
__global__ void winner(const unsigned* scores, int* best) {
  __shared__ unsigned long long top;
  if (threadIdx.x == 0) top = 0;
  __syncthreads();
  const unsigned long long mine = (unsigned long long)scores[threadIdx.x] << 32 | threadIdx.x;
  atomicMax(&top, mine);
  __syncthreads();
  if (mine == top) *best = threadIdx.x; // quiet: data-race
}
void runWinner(const unsigned* scores, int* best) { winner<<<1, 64>>>(scores, best); }

// Sampling picks the one thread whose interval of a cumulative sum holds the coin.
__global__ void sample(const float* cumulative, float coin, int* picked) {
  if (cumulative[threadIdx.x] <= coin && coin < cumulative[threadIdx.x + 1])
    *picked = threadIdx.x; // quiet: data-race
}
void runSample(const float* cumulative, int* picked) { sample<<<1, 256>>>(cumulative, 0.5f, picked); }

// Only one mode of an enumeration has the race.
enum class Mode { Sum, Mean, Top };
__global__ void byMode(const int* v, int* out, Mode mode) {
  switch (mode) {
  case Mode::Sum: atomicAdd(out, v[threadIdx.x]); break;
  case Mode::Mean: atomicAdd(out, v[threadIdx.x] / 64); break;
  case Mode::Top: *out = max(*out, v[threadIdx.x]); // expect: error data-race
  }
}
void runByMode(const int* v, int* out, Mode mode) { byMode<<<1, 64>>>(v, out, mode); }

// Pooling windows overlap, and their gradients are added plainly.
__global__ void poolGradient(const float* upstream, float* gradient, int outputs) {
  if (globalX() >= outputs) return;
  for (int k = 0; k < 3; ++k) gradient[2 * globalX() + k] += upstream[globalX()] / 3; // expect: error data-race
}
void runPoolGradient(const float* upstream, float* gradient, int outputs) {
  poolGradient<<<(outputs + 63) / 64, 64>>>(upstream, gradient, outputs);
}

// Only the larger of two code paths lacks its barrier.
__global__ void longRows(float* v, int width) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  if (width <= 2048) __syncthreads();
  v[threadIdx.x] = s[0]; // expect: error data-race
}
void runLongRows(float* v, int width) { longRows<<<1, 64>>>(v, width); }
