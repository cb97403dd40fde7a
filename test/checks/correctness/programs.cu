// Programs whose host code makes the data, checks every call and verifies the result.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>
inline void check(cudaError_t status, const char* what = "") {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}
template <class T> T* toDevice(const std::vector<T>& host) {
  T* device = nullptr;
  check(cudaMalloc(reinterpret_cast<void**>(&device), sizeof(T) * host.size()));
  check(cudaMemcpy(device, host.data(), sizeof(T) * host.size(), cudaMemcpyHostToDevice));
  return device;
}
template <class T> T* zeros(size_t n) { return toDevice(std::vector<T>(n)); }
inline int argument(int argc, char** argv, int at, int fallback, int low, int high) {
  const int value = at < argc ? std::atoi(argv[at]) : fallback;
  if (value < low || value > high) std::exit(2);
  return value;
}
__host__ __device__ constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The batch goes on z, and its bound passes that axis's limit.
__global__ void perSample(float* v) { v[blockIdx.z] = 0; }
void batchOnZ(int argc, char** argv) {
  const int batch = argument(argc, argv, 1, 8, 1, 20000), channels = 4;
  perSample<<<dim3(1, 1, batch * channels), 1>>>(zeros<float>(batch * channels)); // expect: error invalid-launch
}

// Rows go on y, and their bound just fits once it is divided.
__global__ void perRow(float* v, int rows) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows) v[row] = 0;
}
void rowsOnY(int argc, char** argv) {
  const int rows = argument(argc, argv, 1, 8, 1, 65535 * 32);
  perRow<<<dim3(1, ceilDiv(rows, 32)), dim3(1, 32)>>>(zeros<float>(rows), rows); // quiet: invalid-launch
}

// An empty input is allowed, and gives an empty grid.
__global__ void perBox(float* v, int n) {
  if (globalX() < n) v[globalX()] = 0;
}
void noBoxes(int argc, char** argv) {
  const int boxes = argument(argc, argv, 1, 0, 0, 1000);
  perBox<<<ceilDiv(boxes, 64), 64>>>(zeros<float>(boxes), boxes); // expect: error invalid-launch
}

// The default fits a static array, and the bound does not.
__global__ void cacheRow(float* v, int width) {
  __shared__ float row[1024];
  for (int c = threadIdx.x; c < width; c += blockDim.x) row[c] = v[c]; // expect: error out-of-bounds
}
void wideRows(int argc, char** argv) {
  const int width = argument(argc, argv, 1, 768, 1, 1280);
  cacheRow<<<1, 128>>>(zeros<float>(width), width);
}

// A block takes a second row only when the grid is capped, and then reuses its scratch.
__global__ void centerRows(float* v, int rows) {
  __shared__ float first;
  for (int r = blockIdx.x; r < rows; r += gridDim.x) {
    if (threadIdx.x == 0) first = v[r * 64]; // expect: error data-race
    __syncthreads();
    v[r * 64 + threadIdx.x] -= first;
  }
}
void cappedGrid(int argc, char** argv) {
  const int rows = argument(argc, argv, 1, 100, 1, 100000);
  centerRows<<<std::min(rows, 2048), 64>>>(zeros<float>(rows * 64), rows);
}

// The same loop makes one turn, since the grid is never capped.
__global__ void centerOneRow(float* v, int rows) {
  __shared__ float first;
  for (int r = blockIdx.x; r < rows; r += gridDim.x) {
    if (threadIdx.x == 0) first = v[r * 64]; // quiet: data-race
    __syncthreads();
    v[r * 64 + threadIdx.x] -= first;
  }
}
void fullGrid(int argc, char** argv) {
  const int rows = argument(argc, argv, 1, 100, 1, 100000);
  centerOneRow<<<rows, 64>>>(zeros<float>(rows * 64), rows);
}

// Only odd widths overrun with pairs.
__global__ void byPairs(uint16_t* v, int width) {
  for (int c = 2 * threadIdx.x; c < width; c += 2 * blockDim.x) v[c] = v[c + 1] = 0; // expect: error out-of-bounds
}
void oddWidths(int argc, char** argv) {
  const int width = argument(argc, argv, 1, 512, 2, 4096);
  byPairs<<<1, 64>>>(zeros<uint16_t>(width), width);
}

// A bit mask of the items is sized by a division that rounds down.
__global__ void markBits(unsigned* words, int n) {
  const unsigned bits = __ballot_sync(~0u, globalX() < n);
  if (globalX() < n && globalX() % 32 == 0) words[globalX() / 32] = bits; // expect: error out-of-bounds
}
void shortMask(int argc, char** argv) {
  const int n = argument(argc, argv, 1, 4096, 32, 1 << 20);
  markBits<<<ceilDiv(n, 128), 128>>>(zeros<unsigned>(n / 32), n);
}

// The number of partial sums outgrows the block that adds them.
__global__ void addPartials(const float* partial, int count, float* total) {
  if (threadIdx.x < count) atomicAdd(total, partial[threadIdx.x]);
}
void manyPartials(int argc, char** argv) {
  const int blocks = ceilDiv(argument(argc, argv, 1, 10000, 1, 1 << 20), 256);
  addPartials<<<1, blocks>>>(zeros<float>(blocks), blocks, zeros<float>(1)); // expect: error invalid-launch
}

// Shared memory grows with the product of two bounded arguments.
__global__ void centroids(int count) {
  extern __shared__ float table[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) table[i] = 0;
}
void largeTable(int argc, char** argv) {
  const int k = argument(argc, argv, 1, 16, 1, 256), dims = argument(argc, argv, 2, 32, 1, 64);
  centroids<<<1, 128, k * dims * sizeof(float)>>>(k * dims); // expect: error invalid-launch
}

// A large table falls back to global memory.
template <bool InShared> __global__ void tally(const int* keys, int* bins, int count) {
  extern __shared__ int local[];
  int* target = InShared ? local : bins;
  if (InShared) {
    for (int b = threadIdx.x; b < count; b += blockDim.x) local[b] = 0;
    __syncthreads();
  }
  atomicAdd(target + keys[globalX()] % count, 1);
  if (!InShared) return;
  __syncthreads();
  for (int b = threadIdx.x; b < count; b += blockDim.x) atomicAdd(bins + b, local[b]);
}
void fallsBack(int argc, char** argv) {
  const int count = argument(argc, argv, 1, 64, 1, 1 << 20);
  const size_t bytes = count * sizeof(int);
  int *keys = zeros<int>(256), *bins = zeros<int>(count);
  if (bytes <= 48 << 10) tally<true><<<4, 64, bytes>>>(keys, bins, count); // quiet: invalid-launch
  else tally<false><<<4, 64>>>(keys, bins, count);
}

// The host builds offsets, and sizes the data by the last of them.
__global__ void perSegment(const int* starts, float* v) {
  for (int i = starts[blockIdx.x] + threadIdx.x; i < starts[blockIdx.x + 1]; i += blockDim.x)
    v[i] += 1; // quiet: data-race, out-of-bounds
}
void segments() {
  std::vector<int> starts{0};
  for (int s = 0; s < 50; ++s) starts.push_back(starts.back() + s % 7);
  perSegment<<<starts.size() - 1, 32>>>(toDevice(starts), zeros<float>(starts.back()));
}

// Shapes travel in a struct with arrays, and the index is taken apart in a loop.
struct Shape { int rank, size[4], stride[4]; };
__global__ void strided(float* v, Shape shape, int n) {
  if (globalX() >= n) return;
  int offset = 0;
  for (int d = shape.rank - 1, rest = globalX(); d >= 0; rest /= shape.size[d--])
    offset += rest % shape.size[d] * shape.stride[d];
  v[offset] += 1; // quiet: data-race, out-of-bounds
}
void permutedView(int argc, char** argv) {
  Shape shape{3, {argument(argc, argv, 1, 5, 1, 100), 7, 9}};
  int n = 1;
  for (int d = 0; d < shape.rank; ++d) shape.stride[d] = n, n *= shape.size[d];
  strided<<<ceilDiv(n, 64), 64>>>(zeros<float>(n), shape, n);
}

// A broadcast output has a stride of zero.
struct View { float* data; int rowStride, colStride; };
__global__ void addInto(View out, const float* in) {
  out.data[blockIdx.x * out.rowStride + threadIdx.x * out.colStride] += in[globalX()]; // expect: error data-race
}
void broadcastOutput() { addInto<<<8, 64>>>({zeros<float>(64), 0, 1}, zeros<float>(512)); }

// A launch inside a callback that is timed.
__global__ void timed(float* v) { v[globalX()] = 0; } // expect: error missing-bounds-check
void repeat(const std::function<void()>& work) {
  for (int i = 0; i < 10; ++i) work();
}
void benchmark() {
  float* v = zeros<float>(1000);
  repeat([&] { timed<<<ceilDiv(1000, 64), 64>>>(v); });
}

// A launch behind a virtual function.
__global__ void layer(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
struct Layer { virtual void forward(float* v, int n) = 0; };
struct Clear : Layer { void forward(float* v, int n) override { layer<<<ceilDiv(n, 64), 64>>>(v); } };
void network() {
  Clear clear;
  static_cast<Layer&>(clear).forward(zeros<float>(1000), 1000);
}

// One allocation is cut into an input and an output that do not overlap.
__global__ void shift(const float* in, float* out, int n) {
  if (globalX() < n) out[globalX()] = in[n - 1 - globalX()]; // quiet: data-race, out-of-bounds
}
void arena(int argc, char** argv) {
  const int n = argument(argc, argv, 1, 100, 1, 1 << 20);
  char* bytes = zeros<char>(2 * n * sizeof(float));
  float* halves[2] = {reinterpret_cast<float*>(bytes), reinterpret_cast<float*>(bytes) + n};
  for (int step = 0; step < 9; ++step) shift<<<ceilDiv(n, 64), 64>>>(halves[step & 1], halves[~step & 1], n);
}

// A recursive scan sizes the sums of each level.
__global__ void blockTotals(int* v, int* totals, int n) {
  const int count = __syncthreads_count(globalX() < n && v[globalX()]);
  if (threadIdx.x == 0 && totals) totals[blockIdx.x] = count; // quiet: out-of-bounds, data-race
}
void scanLevel(int* v, int n) {
  const int blocks = ceilDiv(n, 64);
  int* totals = blocks > 1 ? zeros<int>(blocks) : nullptr;
  blockTotals<<<blocks, 64>>>(v, totals, n);
  if (totals) scanLevel(totals, blocks);
}
void scanAll(int argc, char** argv) {
  const int n = argument(argc, argv, 1, 5000, 1, 1 << 24);
  scanLevel(zeros<int>(n), n);
}

// A block size that follows the row is rounded to whole warps.
__global__ void rowSum(const float* v, int width, float* total) {
  float x = threadIdx.x < width ? v[threadIdx.x] : 0;
  for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d); // quiet: warp-mask
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
void wholeWarps(int argc, char** argv) {
  const int width = argument(argc, argv, 1, 128, 1, 1024);
  rowSum<<<1, ceilDiv(width, 32) * 32>>>(zeros<float>(width), width, zeros<float>(1));
}

// A block size that follows the row is not rounded.
__global__ void raggedSum(const float* v, float* total) {
  float x = v[threadIdx.x];
  for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d); // expect: error warp-mask
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
void raggedWarps(int argc, char** argv) {
  const int width = argument(argc, argv, 1, 128, 1, 1024);
  raggedSum<<<1, width>>>(zeros<float>(width), zeros<float>(1));
}

// Shared slots are counted by a division that drops the last, partial warp.
__global__ void slotPerWarp(const float* v) {
  extern __shared__ float slots[];
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = v[threadIdx.x]; // expect: error out-of-bounds
}
void partialWarp(int argc, char** argv) {
  const int width = argument(argc, argv, 1, 128, 32, 1024);
  slotPerWarp<<<1, width, width / 32 * sizeof(float)>>>(zeros<float>(width));
}

// The index of a channel-wise kernel passes 2^31 within the bounds of three arguments.
__global__ void planes(uint8_t* v, int area) {
  uint8_t* plane = v + (blockIdx.z * gridDim.y + blockIdx.y) * area; // expect: error index-overflow
  if (globalX() < area) plane[globalX()] = 0;
}
void manyPlanes(int argc, char** argv) {
  const int batch = argument(argc, argv, 1, 2, 1, 64), channels = argument(argc, argv, 2, 3, 1, 512);
  const int side = argument(argc, argv, 3, 32, 1, 1024);
  planes<<<dim3(ceilDiv(side * side, 256), channels, batch), 256>>>(
      zeros<uint8_t>(size_t(batch) * channels * side * side), side * side);
}

// A size_t count whose bound keeps it small.
__global__ void bounded(float* v, size_t n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x; // quiet: index-overflow
  if (i < n) v[i] = 0;
}
void smallCount(int argc, char** argv) {
  const size_t n = argument(argc, argv, 1, 100, 1, 1 << 28);
  bounded<<<(n + 255) / 256, 256>>>(zeros<float>(n), n);
}

// An asynchronous copy into a local is returned at once.
int countOf(const int* device, cudaStream_t stream) {
  static int* landing = nullptr;
  if (!landing) check(cudaMallocHost(&landing, sizeof(int)));
  check(cudaMemcpyAsync(landing, device, sizeof(int), cudaMemcpyDeviceToHost, stream));
  return *landing; // expect: error missing-sync
}

// A result is verified against a vector, after the wait inside a timer.
__global__ void produce(int* v) { v[threadIdx.x] = threadIdx.x; }
struct Timer {
  cudaEvent_t stop;
  Timer() { check(cudaEventCreate(&stop)); }
  void finish() { check(cudaEventRecord(stop)), check(cudaEventSynchronize(stop)); }
};
bool verified() {
  int* v;
  check(cudaMallocManaged(&v, 32 * sizeof *v));
  Timer timer;
  produce<<<1, 32>>>(v);
  timer.finish();
  return v[31] == 31; // quiet: missing-sync
}

// Only sizes below one block leave slots unset.
__global__ void smallest(const float* v, int n, float* out) {
  __shared__ float s[128];
  for (int i = threadIdx.x; i < n; i += 128) s[threadIdx.x] = i < 128 ? v[i] : fminf(s[threadIdx.x], v[i]);
  __syncthreads();
  if (threadIdx.x) return;
  float low = s[0];
  for (int t = 1; t < 128; ++t) low = fminf(low, s[t]); // expect: error uninitialized-shared
  *out = low;
}
void shortInputs(int argc, char** argv) {
  const int n = argument(argc, argv, 1, 5000, 1, 100000);
  smallest<<<1, 128>>>(zeros<float>(n), n, zeros<float>(1));
}

// Two extents that default to one value are mixed up.
__global__ void addBias(float* v, const float* bias, int rows, int cols) {
  if (globalX() < rows * cols) v[globalX()] += bias[globalX() / cols]; // expect: error out-of-bounds
}
void squareDefault(int argc, char** argv) {
  const int rows = argument(argc, argv, 1, 64, 1, 4096), cols = argument(argc, argv, 2, 64, 1, 4096);
  addBias<<<ceilDiv(rows * cols, 64), 64>>>(zeros<float>(rows * cols), zeros<float>(cols), rows, cols);
}
