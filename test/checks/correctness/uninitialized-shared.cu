// Shared memory that is read before any thread has written it.
// args: --select correctness

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The spare threads of the last block leave their slots unset.
__global__ void spareSlots(const float* in, float* out, int n) {
  __shared__ float s[64];
  if (globalX() < n) s[threadIdx.x] = in[globalX()];
  __syncthreads();
  for (int half = 32; half; half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half]; // expect: error uninitialized-shared
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void runSpareSlots(const float* in, float* out, int n) { spareSlots<<<(n + 63) / 64, 64>>>(in, out, n); }

// The reduction reads only the slots that were set.
__global__ void setSlots(const float* in, float* out, int n) {
  __shared__ float s[64];
  if (globalX() < n) s[threadIdx.x] = in[globalX()];
  __syncthreads();
  for (int half = 32; half; half /= 2) {
    if (threadIdx.x < half && globalX() + half < n)
      s[threadIdx.x] += s[threadIdx.x + half]; // quiet: uninitialized-shared
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void runSetSlots(const float* in, float* out, int n) { setSlots<<<(n + 63) / 64, 64>>>(in, out, n); }

// A counter is never cleared.
__global__ void neverCleared(const int* in, int* out) {
  __shared__ int count;
  if (in[threadIdx.x] > 0) atomicAdd(&count, 1); // expect: warning uninitialized-shared
  __syncthreads();
  if (threadIdx.x == 0) *out = count;
}
void runNeverCleared(const int* in, int* out) { neverCleared<<<1, 64>>>(in, out); }

// All 32 slots are read, whatever the number of warps.
__global__ void missingWarps(const float* in, float* out) {
  __shared__ float ofWarp[32];
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float x = ofWarp[threadIdx.x]; // expect: error uninitialized-shared
  for (int d = 16; d; d /= 2) x = fmaxf(x, __shfl_down_sync(~0u, x, d));
  if (threadIdx.x == 0) *out = x;
}
void runMissingWarps(const float* in, float* out) { missingWarps<<<1, 256>>>(in, out); }

// Unset slots are read, and their values never reach lane 0.
__global__ void neverReach(const float* in, float* out) {
  __shared__ float ofWarp[32];
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float x = ofWarp[threadIdx.x]; // quiet: uninitialized-shared
  for (int d = 4; d; d /= 2) x += __shfl_down_sync(~0u, x, d);
  if (threadIdx.x == 0) *out = x;
}
void runNeverReach(const float* in, float* out) { neverReach<<<1, 256>>>(in, out); }

// Unset rows of a tile feed only threads that store nothing.
__global__ void unusedRows(const float* a, float* out, int rows) {
  __shared__ float tile[8][32];
  const int row = blockIdx.x * 8 + threadIdx.y;
  if (row < rows) tile[threadIdx.y][threadIdx.x] = a[row * 32 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.y][k]; // quiet: uninitialized-shared
  if (row < rows) out[row * 32 + threadIdx.x] = sum;
}
void runUnusedRows(const float* a, float* out, int rows) {
  unusedRows<<<(rows + 7) / 8, dim3(32, 8)>>>(a, out, rows);
}

// The halo's corners are not loaded, and a nine-point stencil reads one.
__global__ void corners(const float* in, float* out) {
  __shared__ float tile[10][10];
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  tile[y][x] = in[y * 10 + x];
  if (x == 1) tile[y][0] = tile[y][9] = 0;
  if (y == 1) tile[0][x] = tile[9][x] = 0;
  __syncthreads();
  const float cross = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1]; // quiet: uninitialized-shared
  out[y * 10 + x] = cross + tile[y - 1][x - 1]; // expect: error uninitialized-shared
}
void runCorners(const float* in, float* out) { corners<<<1, dim3(8, 8)>>>(in, out); }

// Threads that return early do not load their part of a table.
__global__ void returnBeforeLoad(const float* table, float* v, int n) {
  __shared__ float cached[64];
  if (globalX() >= n) return;
  cached[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 64; ++k) v[globalX()] += cached[k]; // expect: warning uninitialized-shared
}
void runReturnBeforeLoad(const float* table, float* v, int n) {
  returnBeforeLoad<<<(n + 63) / 64, 64>>>(table, v, n);
}

// The first thread of the grid, not of each block, sets the value.
__global__ void firstOfGrid(const float* scale, float* v) {
  __shared__ float s;
  if (globalX() == 0) s = *scale;
  __syncthreads();
  v[globalX()] *= s; // expect: error uninitialized-shared
}
void runFirstOfGrid(const float* scale, float* v) { firstOfGrid<<<8, 64>>>(scale, v); }

// A queue is read only as far as it was filled.
__global__ void queue(const int* in, int* out) {
  __shared__ int items[64], size;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  if (in[threadIdx.x] & 1) items[atomicAdd(&size, 1)] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < size) out[threadIdx.x] = items[threadIdx.x]; // quiet: uninitialized-shared
}
void runQueue(const int* in, int* out) { queue<<<1, 64>>>(in, out); }

// A loaded permutation fills every slot.
__global__ void permuted(const int* order, float* v) {
  __shared__ float s[64];
  s[order[threadIdx.x]] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x]; // quiet: uninitialized-shared
}
void runPermuted(const int* order, float* v) { permuted<<<1, 64>>>(order, v); }

// Ranks from a stable count fill every slot.
__global__ void rankSort(float* v) {
  __shared__ float sorted[32];
  int rank = 0;
  for (int j = 0; j < 32; ++j) rank += v[j] < v[threadIdx.x] || (v[j] == v[threadIdx.x] && j < threadIdx.x);
  sorted[rank] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = sorted[threadIdx.x]; // quiet: uninitialized-shared
}
void runRankSort(float* v) { rankSort<<<1, 32>>>(v); }

// Whoever holds the target sets the result; sensible data has one.
__global__ void someoneSets(const int* ids, int target, int* out) {
  __shared__ int owner;
  if (ids[threadIdx.x] == target) owner = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = owner; // quiet: uninitialized-shared
}
void runSomeoneSets(const int* ids, int target, int* out) { someoneSets<<<1, 64>>>(ids, target, out); }

// memset and an asynchronous copy in PTX both count as writes.
__global__ void otherWriters(const float4* in, float* out) {
  __shared__ float zeros[32];
  __shared__ float4 staged[32];
  if (threadIdx.x == 0) memset(zeros, 0, sizeof zeros);
  const unsigned to = __cvta_generic_to_shared(staged + threadIdx.x);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(in + threadIdx.x));
  asm volatile("cp.async.commit_group;\ncp.async.wait_group 0;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = zeros[threadIdx.x] + staged[31 - threadIdx.x].y; // quiet: uninitialized-shared
}
void runOtherWriters(const float4* in, float* out) { otherWriters<<<1, 32>>>(in, out); }

// There are more bins than threads, and each thread clears one.
__global__ void halfCleared(const unsigned char* in, int* out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(bins + in[threadIdx.x], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x) out[b] = bins[b]; // expect: error uninitialized-shared
}
void runHalfCleared(const unsigned char* in, int* out) { halfCleared<<<1, 128>>>(in, out); }

// A struct with padding is set by field and copied whole.
struct Best { double value; int index; };
__global__ void withPadding(const double* in, Best* out) {
  __shared__ Best s[32];
  s[threadIdx.x].value = in[threadIdx.x], s[threadIdx.x].index = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x]; // quiet: uninitialized-shared
}
void runWithPadding(const double* in, Best* out) { withPadding<<<1, 32>>>(in, out); }

// It is the caller who knows that a group is no wider than the block.
__global__ void lastOfEachGroup(const float* in, float* out, int width) {
  __shared__ float last[64];
  if (threadIdx.x == width - 1) last[0] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) *out = last[0]; // expect: warning uninitialized-shared "a caller passes"
}

void takeLast(const float* in, float* out, int width) { lastOfEachGroup<<<1, 64>>>(in, out, width); }

// An update fills nothing, whatever sizes it depends on.
__global__ void twoSums(const float* in, float* out, int samples) {
  __shared__ float sums[128];
  sums[threadIdx.x] = 0;
  if (threadIdx.x + blockIdx.x < samples) {
    sums[threadIdx.x] += in[threadIdx.x];
    sums[threadIdx.x + 64] += in[threadIdx.x];
  }
  if (threadIdx.x + blockIdx.x < samples) out[blockIdx.x * 64 + threadIdx.x] = sums[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x * 64] = sums[127]; // expect: warning uninitialized-shared
}

void sumSamples(const float* in, float* out, int steps, int interval) {
  twoSums<<<4, 64>>>(in, out, steps / interval);
}
