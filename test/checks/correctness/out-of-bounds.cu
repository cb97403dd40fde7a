// Accesses past arrays and buffers whose sizes are known.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <stdint.h>

template <class T> T* allocate(size_t count) {
  void* p = nullptr;
  cudaMalloc(&p, count * sizeof(T));
  return static_cast<T*>(p);
}
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The early return lets one thread too many through.
__global__ void oneTooMany(float* v, int n) {
  if (globalX() > n) return;
  v[globalX()] = 0; // expect: warning out-of-bounds
}
void runOneTooMany(float* v, int n) { oneTooMany<<<(n + 63) / 64, 64>>>(v, n); }

// A grid-stride loop that includes its bound.
__global__ void inclusiveStride(float* v, int n) {
  for (int i = globalX(); i <= n; i += gridDim.x * blockDim.x) v[i] = 0; // expect: error out-of-bounds
}
void runInclusiveStride() { inclusiveStride<<<32, 256>>>(allocate<float>(1000000), 1000000); }

// An array of offsets has one more element than there are rows.
__global__ void offsets(int* starts, int rows) {
  if (globalX() <= rows) starts[globalX()] = 3 * globalX(); // quiet: out-of-bounds
}
void runOffsets(int rows) { offsets<<<rows / 64 + 1, 64>>>(allocate<int>(rows + 1), rows); }

// Reading the next offset of an unseen array is the usual way to find a row's end.
__global__ void rowLengths(const int* starts, int* lengths, int rows) {
  const int r = globalX();
  if (r < rows) lengths[r] = starts[r + 1] - starts[r]; // quiet: out-of-bounds
}
void runRowLengths(const int* starts, int* lengths, int rows) {
  rowLengths<<<(rows + 63) / 64, 64>>>(starts, lengths, rows);
}

// The first thread reads before the buffer.
__global__ void backward(const float* in, float* out, int n) {
  const int i = globalX();
  if (i < n) out[i] = in[i] - in[i - 1]; // expect: error out-of-bounds
}
void runBackward(int n) { backward<<<(n + 63) / 64, 64>>>(allocate<float>(n), allocate<float>(n), n); }

// The host passes a pointer past a ghost cell.
__global__ void ghostCells(const float* in, float* out, int n) {
  const int i = globalX();
  if (i < n) out[i] = in[i + 1] - in[i - 1]; // quiet: out-of-bounds
}
void runGhostCells(int n) {
  ghostCells<<<(n + 63) / 64, 64>>>(allocate<float>(n + 2) + 1, allocate<float>(n), n);
}

// The tile has room for one halo, not two.
template <int Block, int Radius> __global__ void shortHalo(const float* in, float* out) {
  __shared__ float tile[Block + Radius];
  for (int i = threadIdx.x; i < Block + 2 * Radius; i += Block)
    tile[i] = in[i]; // expect: error out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + Radius];
}
void runShortHalo(const float* in, float* out) { shortHalo<64, 3><<<1, 64>>>(in, out); }

// A tile with its whole halo, filled by a flat loop with clamps.
__global__ void blur(const float* in, float* out, int w, int h) {
  __shared__ float tile[18][18];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256) {
    const int x = min(max(int(blockIdx.x * 16) + i % 18 - 1, 0), w - 1);
    const int y = min(max(int(blockIdx.y * 16) + i / 18 - 1, 0), h - 1);
    (&tile[0][0])[i] = in[y * w + x]; // quiet: out-of-bounds
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 9; ++k) sum += tile[threadIdx.y + k / 3][threadIdx.x + k % 3];
  const int y = blockIdx.y * 16 + threadIdx.y;
  if (globalX() < w && y < h) out[y * w + globalX()] = sum;
}
void runBlur(int w, int h) {
  blur<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(allocate<float>(w * h), allocate<float>(w * h),
                                                             w, h);
}

// Dynamic shared memory is sized in elements.
__global__ void sharedElements(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[threadIdx.x]; // expect: error out-of-bounds
}
void runSharedElements(float* v) { sharedElements<<<1, 128, 128>>>(v); }

// Dynamic shared memory is not asked for at all.
__global__ void sharedForgotten(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[threadIdx.x]; // expect: error out-of-bounds
}
void runSharedForgotten(float* v) { sharedForgotten<<<1, 128>>>(v); }

// The launcher sizes shared memory for the element, and the kernel stores a wider sum.
template <class T, class Sum> __global__ void widerSum(const T* v) {
  extern __shared__ __align__(8) unsigned char raw[];
  reinterpret_cast<Sum*>(raw)[threadIdx.x] = v[threadIdx.x]; // expect: error out-of-bounds
}
template <class T> void launchWiderSum(const T* v) { widerSum<T, double><<<1, 64, 64 * sizeof(T)>>>(v); }
template void launchWiderSum(const float*);

// One dynamic buffer carved into three arrays.
__global__ void carved(float* v, int k) {
  extern __shared__ double sums[];
  int* counts = (int*)(sums + k);
  char* flags = (char*)&counts[k];
  for (int i = threadIdx.x; i < k; i += blockDim.x)
    sums[i] = counts[i] = flags[i] = 0; // quiet: out-of-bounds
}
void runCarved(float* v, int k) { carved<<<1, 64, k * (sizeof(double) + sizeof(int) + 1)>>>(v, k); }

// The last vector reaches past the data.
__global__ void vectorTail(float* v, int n) {
  const int i = globalX() * 4;
  if (i < n) *reinterpret_cast<float4*>(v + i) = {}; // expect: warning out-of-bounds
}
void runVectorTail(float* v, int n) { vectorTail<<<(n + 255) / 256, 64>>>(v, n); }

// Whole vectors first, then the rest one by one.
__global__ void vectorsThenRest(float* v, int n) {
  const int i = globalX();
  if (i < n / 4) reinterpret_cast<float4*>(v)[i] = {}; // quiet: out-of-bounds
  if (i < n % 4) v[n - 1 - i] = 0;
}
void runVectorsThenRest(int n) { vectorsThenRest<<<n / 256 + 1, 64>>>(allocate<float>(n), n); }

// An insertion shifts one slot past a local array.
__global__ void topFour(const float* in, float* out) {
  float best[4] = {};
  for (int k = 4; k > 0; --k) best[k] = best[k - 1] + in[k]; // expect: error out-of-bounds
  out[threadIdx.x] = best[1] + best[3];
}
void runTopFour(const float* in, float* out) { topFour<<<1, 32>>>(in, out); }

// The host allows more taps than the constant table has.
__constant__ float taps[16];
__global__ void filter(float* v, int count) {
  for (int k = 0; k < count; ++k) v[threadIdx.x] += taps[k]; // expect: error out-of-bounds
}
void runFilter(float* v, int count) {
  if (count > 0 && count <= 32) filter<<<1, 32>>>(v, count);
}

// A count that is merely unknown gets the benefit of the doubt.
__constant__ float weights[16];
__global__ void weigh(float* v, int count) {
  for (int k = 0; k < count; ++k) v[threadIdx.x] += weights[k]; // quiet: out-of-bounds
}
void runWeigh(float* v, int count) { weigh<<<1, 32>>>(v, count); }

// A loaded label is trusted to fit its table.
__global__ void countLabels(const int* labels, int* out) {
  __shared__ int counts[10];
  if (threadIdx.x < 10) counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(counts + labels[threadIdx.x], 1); // quiet: out-of-bounds
  __syncthreads();
  if (threadIdx.x < 10) out[threadIdx.x] = counts[threadIdx.x];
}
void runCountLabels(const int* labels, int* out) { countLabels<<<1, 64>>>(labels, out); }

// A buffer of partial results is sized by a division that rounds down.
__global__ void partials(float* ofBlock) {
  if (threadIdx.x == 0) ofBlock[blockIdx.x] = 0; // expect: error out-of-bounds
}
void runPartials() { partials<<<(1000 + 255) / 256, 256>>>(allocate<float>(1000 / 256)); }

// Pitched rows and slices, addressed in bytes.
__global__ void pitchInBytes(cudaPitchedPtr volume, int w, int h) {
  char* slice = static_cast<char*>(volume.ptr) + blockIdx.z * volume.pitch * h;
  if (globalX() < w)
    reinterpret_cast<float*>(slice + blockIdx.y * volume.pitch)[globalX()] = 0; // quiet: out-of-bounds
}
void runPitchInBytes() {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(100 * sizeof(float), 50, 4));
  pitchInBytes<<<dim3(2, 50, 4), 64>>>(volume, 100, 50);
}

// The last chunk of a stream pipeline keeps the full length.
__global__ void chunk(float* v, int count) {
  if (globalX() < count) v[globalX()] = 0; // expect: error out-of-bounds
}
void runChunk(cudaStream_t* streams) {
  const int n = 1000, each = 256;
  float* v = allocate<float>(n);
  for (int at = 0; at < n; at += each) chunk<<<each / 64, 64, 0, streams[at / each]>>>(v + at, each);
}

// The last chunk is cut to what is left.
__global__ void cutChunk(float* v, int count) {
  if (globalX() < count) v[globalX()] = 0; // quiet: out-of-bounds
}
void runCutChunk(int n) {
  float* v = allocate<float>(n);
  for (int at = 0; at < n; at += 256) cutChunk<<<4, 64>>>(v + at, n - at < 256 ? n - at : 256);
}

// The extents of a tile are swapped against the block.
__global__ void swappedTile(float* v) {
  __shared__ float tile[8][32];
  tile[threadIdx.x][threadIdx.y] = v[threadIdx.y * 32 + threadIdx.x]; // expect: error out-of-bounds
}
void runSwappedTile(float* v) { swappedTile<<<1, dim3(32, 8)>>>(v); }

// A binary search stays inside its table.
__global__ void lowerBound(const float* sorted, int n, const float* keys, int* found) {
  int low = 0, high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < keys[threadIdx.x]) low = middle + 1; // quiet: out-of-bounds
    else high = middle;
  }
  found[threadIdx.x] = low;
}
void runLowerBound(int n) {
  lowerBound<<<1, 64>>>(allocate<float>(n), n, allocate<float>(64), allocate<int>(64));
}

// The pitch is in bytes, and is applied to a float pointer.
__global__ void pitchInElements(float* image, size_t pitch, int w, int h) {
  if (globalX() < w) image[blockIdx.y * pitch + globalX()] = 0; // expect: error out-of-bounds
}
void runPitchInElements() {
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 100 * sizeof(float), 50);
  pitchInElements<<<dim3(2, 50), 64>>>(image, pitch, 100, 50);
}

// The same with an unseen buffer, where the grid tells of the extra element.
__global__ void unseenOffsets(int* starts, int rows) {
  if (globalX() <= rows) starts[globalX()] = 3 * globalX(); // quiet: out-of-bounds
}
void runUnseenOffsets(int* starts, int rows) { unseenOffsets<<<(rows + 1 + 63) / 64, 64>>>(starts, rows); }

// An unsigned index is never below zero.
__global__ void unsignedEdge(const float* in, float* out) {
  const auto left = threadIdx.x - 1;
  out[threadIdx.x] = left >= 0 ? in[left] : 0; // expect: error out-of-bounds
}
void runUnsignedEdge() { unsignedEdge<<<1, 64>>>(allocate<float>(64), allocate<float>(64)); }

// The device's architecture picks the block's shape, and the kernel is compiled for one pick.
int deviceGeneration();
__global__ void perWarpSlots(float* v) {
  __shared__ float slots[2];
  if (threadIdx.x == 0) slots[threadIdx.y] = v[threadIdx.y]; // quiet: out-of-bounds
  __syncthreads();
  v[64 + threadIdx.y * 32 + threadIdx.x] = slots[0];
}
void runPerWarpSlots(float* v) { perWarpSlots<<<1, dim3(32, deviceGeneration() < 8 ? 4 : 2)>>>(v); }
