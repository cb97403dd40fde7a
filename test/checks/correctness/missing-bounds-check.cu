// Indices that the grid can push past the data.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
template <class A, class B>
constexpr A blocksFor(A items, B each) {
  return items / each + (items % each != 0);
}
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }

// Rounded up by a macro.
__global__ void byMacro(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByMacro(float* v, int n) { byMacro<<<DIV_UP(n, 128), 128>>>(v); }

// Rounded up by a remainder test.
__global__ void byRemainder(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByRemainder(float* v, size_t n) { byRemainder<<<blocksFor(n, 128), 128>>>(v); }

// Rounded up in floating point.
__global__ void byCeil(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByCeil(float* v, int n) { byCeil<<<(int)ceil(n / 256.0), 256>>>(v); }

// Rounded up by a shift.
__global__ void byShift(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByShift(float* v, unsigned n) { byShift<<<(n + 255) >> 8, 256>>>(v); }

// Rounded up from the last index.
__global__ void byLastIndex(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByLastIndex(float* v, int n) { byLastIndex<<<1 + (n - 1) / 256, 256>>>(v); }

// One block more than fits.
__global__ void byOneMore(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByOneMore(float* v, int n) { byOneMore<<<n / 256 + 1, 256>>>(v); }

// Rounded up by a statement.
__global__ void byStatement(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByStatement(float* v, int n) {
  dim3 grid, block;
  block.x = 256;
  grid.x = n / block.x;
  if (grid.x * block.x < n) grid.x++;
  byStatement<<<grid, block>>>(v);
}

// Rounded up by a lambda, with a block size that the caller chooses.
__global__ void byLambda(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByLambda(float* v, int n, int threads) {
  const auto cover = [threads](int items) { return (items + threads - 1) / threads; };
  byLambda<<<cover(n), threads>>>(v);
}

// Rounded up by a ternary.
__global__ void byTernary(float* v) { v[globalX()] = 0; } // expect: warning missing-bounds-check
void runByTernary(float* v, int n) { byTernary<<<n % 64 == 0 ? n / 64 : n / 64 + 1, 64>>>(v); }

// The host asserts that the size divides.
__global__ void asserted(float* v) { v[globalX()] = 0; } // quiet: missing-bounds-check
void runAsserted(float* v, int n) {
  assert((n & 255) == 0);
  asserted<<<DIV_UP(n, 256), 256>>>(v);
}

// The guard is compiled out only where the size divides.
template <bool Exact> __global__ void dispatched(float* v, int n) {
  if (Exact || globalX() < n) v[globalX()] = 0; // quiet: missing-bounds-check
}
void runDispatched(float* v, int n) {
  auto kernel = n % 128 ? dispatched<false> : dispatched<true>;
  kernel<<<DIV_UP(n, 128), 128>>>(v, n);
}

// The buffer is padded to whole blocks.
__global__ void padded(float* v) { v[globalX()] = 0; } // quiet: missing-bounds-check
void runPadded(int n) {
  float* v;
  cudaMalloc(&v, ((n + 127) & ~127) * sizeof *v);
  padded<<<DIV_UP(n, 128), 128>>>(v);
}

// The output is padded and the input is not.
__global__ void halfPadded(const float* in, float* out) {
  out[globalX()] = in[globalX()]; // expect: error missing-bounds-check "in["
}
void runHalfPadded(int n) {
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, DIV_UP(n, 128) * 128 * sizeof(float));
  halfPadded<<<DIV_UP(n, 128), 128>>>(in, out);
}

// Columns are guarded and rows are not.
__global__ void rowsUnguarded(uchar4* image, int w, int h) {
  if (globalX() < w) image[globalY() * w + globalX()] = {}; // expect: warning missing-bounds-check
}
void runRowsUnguarded(uchar4* image, int w, int h) {
  rowsUnguarded<<<dim3(DIV_UP(w, 32), DIV_UP(h, 8)), dim3(32, 8)>>>(image, w, h);
}

// Depth is unguarded in a volume behind an accessor.
struct Volume {
  float* cells;
  int3 size;
  __device__ float& operator()(int x, int y, int z) const { return cells[(z * size.y + y) * size.x + x]; }
};
__global__ void depthUnguarded(Volume v) {
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (globalX() < v.size.x && globalY() < v.size.y)
    v(globalX(), globalY(), z) = 1; // expect: warning missing-bounds-check
}
void runDepthUnguarded(Volume v) {
  depthUnguarded<<<dim3(DIV_UP(v.size.x, 8), DIV_UP(v.size.y, 8), DIV_UP(v.size.z, 4)), dim3(8, 8, 4)>>>(v);
}

// One block for each plane needs no guard on z.
__global__ void planePerBlock(float* v, int w, int h) {
  if (globalX() < w && globalY() < h)
    v[(blockIdx.z * h + globalY()) * w + globalX()] = 1; // quiet: missing-bounds-check
}
void runPlanePerBlock(float* v, int w, int h, int d) {
  planePerBlock<<<dim3(DIV_UP(w, 16), DIV_UP(h, 16), d), dim3(16, 16)>>>(v, w, h);
}

// The load comes before its guard.
__global__ void loadFirst(const int* in, int* out, int n) {
  const int value = __ldg(in + globalX()); // expect: warning missing-bounds-check
  if (globalX() >= n) return;
  out[globalX()] = value;
}
void runLoadFirst(const int* in, int* out, int n) { loadFirst<<<DIV_UP(n, 64), 64>>>(in, out, n); }

// The operands of && are in the wrong order.
__global__ void testFirst(const bool* live, int* out, int n) {
  const int i = globalX();
  if (live[i] && i < n) out[i] = i; // expect: warning missing-bounds-check
}
void runTestFirst(const bool* live, int* out, int n) { testFirst<<<DIV_UP(n, 64), 64>>>(live, out, n); }

// The guard covers only the first of two statements.
__global__ void noBraces(float* x, float* y, int n) {
  const int i = globalX();
  if (i < n) x[i] = 0;
  y[i] = 0; // expect: warning missing-bounds-check
}
void runNoBraces(float* x, float* y, int n) { noBraces<<<DIV_UP(n, 64), 64>>>(x, y, n); }

// The guard tests the thread, not its place in the grid.
__global__ void localGuard(float* x, int n) {
  if (threadIdx.x < n) x[globalX()] = 0; // expect: warning missing-bounds-check
}
void runLocalGuard(float* x, int n) { localGuard<<<DIV_UP(n, 64), 64>>>(x, n); }

// A clamped read, and a write under what is left of the block.
__global__ void clamped(const float* in, float* out, int n) {
  const float v = in[min(globalX(), n - 1)]; // quiet: missing-bounds-check
  const int left = n - blockIdx.x * blockDim.x;
  out += blockIdx.x * blockDim.x;
  if (int(threadIdx.x) < left) out[threadIdx.x] = v; // quiet: missing-bounds-check
}
void runClamped(const float* in, float* out, int n) { clamped<<<DIV_UP(n, 64), 64>>>(in, out, n); }

// An address formed before the guard is not an access.
__global__ void endPointer(float* first, float* last) {
  float& mine = first[globalX()]; // quiet: missing-bounds-check
  if (&mine < last) mine = 0;
}
void runEndPointer(float* v, int n) { endPointer<<<DIV_UP(n, 64), 64>>>(v, v + n); }

// A warp for each row, with no guard on the row.
__global__ void warpPerRow(float* a, int rows, int cols) {
  const int row = globalX() / warpSize;
  for (int c = threadIdx.x % warpSize; c < cols; c += warpSize)
    a[row * cols + c] = 0; // expect: warning missing-bounds-check
}
void runWarpPerRow(float* a, int rows, int cols) { warpPerRow<<<DIV_UP(rows, 4), 128>>>(a, rows, cols); }

// A flat index is guarded through its quotient.
__global__ void byQuotient(float* a, const float* bias, int rows, int cols) {
  const int row = globalX() / cols, col = globalX() % cols;
  if (row < rows) a[globalX()] += bias[col]; // quiet: missing-bounds-check
}
void runByQuotient(float* a, const float* bias, int rows, int cols) {
  byQuotient<<<DIV_UP(rows * cols, 256), 256>>>(a, bias, rows, cols);
}

// A tiled product guards its store and not its loads.
__global__ void tiledProduct(const float* a, float* c, int n) {
  __shared__ float tile[16][16];
  float sum = 0;
  for (int t = 0; t < DIV_UP(n, 16); ++t) {
    tile[threadIdx.y][threadIdx.x] = a[globalY() * n + t * 16 + threadIdx.x]; // expect: warning missing-bounds-check
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += tile[threadIdx.y][k];
    __syncthreads();
  }
  if (globalX() < n && globalY() < n) c[globalY() * n + globalX()] = sum;
}
void runTiledProduct(const float* a, float* c, int n) {
  tiledProduct<<<dim3(DIV_UP(n, 16), DIV_UP(n, 16)), dim3(16, 16)>>>(a, c, n);
}

// One result for each block needs no guard.
__global__ void perBlock(const int* in, int* counts, int n) {
  const int count = __syncthreads_count(globalX() < n && in[globalX()]);
  if (threadIdx.x == 0) counts[blockIdx.x] = count; // quiet: missing-bounds-check
}
void runPerBlock(const int* in, int* counts, int n) { perBlock<<<DIV_UP(n, 256), 256>>>(in, counts, n); }

// A block as wide as the row.
__global__ void rowPerBlock(float* a) { a[globalX()] = 0; } // quiet: missing-bounds-check
void runRowPerBlock(float* a, int rows, int cols) {
  if (cols <= 1024) rowPerBlock<<<rows, cols>>>(a);
}

// With no launch in sight, a size that is never compared.
template <class T> __global__ void neverLaunched(T* v, T by, size_t n) {
  v[globalX()] *= by; // expect: warning missing-bounds-check
}

// With no launch in sight, a guard in a helper.
__device__ bool inside(int2 p, int2 size) {
  return unsigned(p.x) < unsigned(size.x) && unsigned(p.y) < unsigned(size.y);
}
__global__ void guardInHelper(float* v, int2 size) {
  const int2 p{globalX(), globalY()};
  if (inside(p, size)) v[p.y * size.x + p.x] = 0; // quiet: missing-bounds-check
}

// A size from the command line, whose default happens to divide.
__global__ void fromArguments(double* v) { v[globalX()] = 1; } // expect: error missing-bounds-check
int main(int argc, char** argv) {
  long n = 4096;
  if (argc == 2) n = strtol(argv[1], nullptr, 10);
  double* v;
  cudaMallocManaged(&v, n * sizeof(double));
  void* arguments[] = {&v};
  cudaLaunchKernel((const void*)fromArguments, dim3(DIV_UP(n, 256)), dim3(256), arguments, 0, nullptr);
}

// A block rounded up to whole warps is wider than the row.
__global__ void widerThanRow(const float* weights, float* sum, int cols) {
  atomicAdd(sum, weights[threadIdx.x]); // expect: error missing-bounds-check
}
void runWiderThanRow(float* sum, int cols) {
  if (cols > 1024) return;
  float* weights;
  cudaMalloc(&weights, cols * sizeof(float));
  widerThanRow<<<1, DIV_UP(cols, 32) * 32>>>(weights, sum, cols);
}

// The count happens to equal the block.
__global__ void fillOneBlock(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // quiet: missing-bounds-check
void oneBlockOf(float* x) {
  const int n = 64;
  fillOneBlock<<<(n + 63) / 64, 64>>>(x);
}
