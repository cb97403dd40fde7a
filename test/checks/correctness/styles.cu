// The first mistakes that everyone makes, in many styles of C++.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <stddef.h>
#include <stdlib.h>
#define THREAD_ID (threadIdx.x + blockDim.x * blockIdx.x)
#define LAUNCH(kernel, items, ...) kernel<<<((items) + 255) / 256, 256>>>(__VA_ARGS__)

// A whole loop that only stores a sum of two other arrays, from a full grid.
extern "C" __global__ void storesSum(const double* a, const double* b, double* c, unsigned long n) {
  unsigned long i = 0;
  while (i < n) {
    c[i] = a[i] + b[i]; // expect: warning data-race "whole loop"
    i++;
  }
}
void runStoresSum(const double* a, const double* b, double* c, int n) { LAUNCH(storesSum, n, a, b, c, n); }

// A whole loop in a method that serves host and device.
namespace linear {
template <class T> struct View {
  T* data;
  int size;
  __host__ __device__ T* begin() const { return data; }
  __host__ __device__ T* end() const { return data + size; }
  __host__ __device__ void scale(T by) const {
    for (T& x : *this) x *= by; // expect: error data-race "whole loop"
  }
};
template <class T> static __global__ void scale(View<T> v, T by) { v.scale(by); }
} // namespace linear
void runScale(float* v, int n) { linear::scale<<<2, 64>>>(linear::View<float>{v, n}, 2.0f); }

// A whole loop that counts down, from one thread in each of many blocks.
__global__ void countsDown(int* v, int n) {
  for (int i = n; i-- > 0;) ++v[i]; // expect: error data-race "whole loop"
}
void runCountsDown(int* v, int n) { countsDown<<<64, 1>>>(v, n); }

// A whole nest of loops over a matrix.
__global__ void wholeNest(float (*m)[64], const float* bias, int rows) {
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < 64; ++c) m[r][c] += bias[c]; // expect: error data-race "whole loop"
}
void runWholeNest(float (*m)[64], const float* bias, int rows) {
  wholeNest<<<1, dim3(8, 8)>>>(m, bias, rows);
}

// A whole loop from one thread, whose geometry is defaulted.
__global__ void oneThread(int* v, int n) {
  for (int i = 1; i < n; ++i) v[i] += v[i - 1]; // quiet: data-race
}
void runOneThread(int* v, int n) {
  dim3 grid, block;
  oneThread<<<grid, block>>>(v, n);
}

// A whole loop that nothing launches may be meant for one thread.
__global__ void maybeOneThread(int* v, int n) {
  for (int i = 1; i < n; ++i) v[i] += v[i - 1]; // quiet: data-race
}

// A block-stride loop under as many blocks as the device has multiprocessors.
__global__ void blockStride(float* v, int n) {
  const auto [first, step] = int2{int(threadIdx.x), int(blockDim.x)};
  for (auto i = first; i < n; i += step) v[i] = fmaf(v[i], 2, 1); // expect: error data-race "every block"
}
void runBlockStride(float* v, int n) {
  int multiprocessors;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  blockStride<<<32 * multiprocessors, 256>>>(v, n);
}

// A block-stride loop that only stores.
__global__ void blockStrideStore(const float* a, const float* b, float* c, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i]; // expect: warning data-race "every block"
}
void runBlockStrideStore(const float* a, const float* b, float* c, int n) {
  LAUNCH(blockStrideStore, n, a, b, c, n);
}

// A stride loop that steps by one.
__global__ void stepsByOne(float* v, int n) {
  for (int i = THREAD_ID; i < n; ++i) v[i] += 1; // expect: error data-race
}
void runStepsByOne(float* v, int n) { LAUNCH(stepsByOne, n, v, n); }

// The host works out the stride and passes it.
__global__ void passedStride(float* v, int n, int stride) {
  for (int i = THREAD_ID; i < n; i += stride) v[i] += 1; // quiet: data-race
}
void runPassedStride(float* v, int n, int blocks) { passedStride<<<blocks, 128>>>(v, n, blocks * 128); }

// The index multiplies by the size of the grid, not of the block.
__global__ void gridForBlock(float* v, int n) {
  const int i = blockIdx.x * gridDim.x + threadIdx.x;
  if (i < n) v[i] += 1; // expect: error data-race
}
void runGridForBlock(float* v, int n) { LAUNCH(gridForBlock, n, v, n); }

// The index is built with a 24-bit multiply.
__global__ void oldMultiply(float* v, int n) {
  const int i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
  if (!(i < n)) goto done;
  v[i] += 1; // quiet: data-race, missing-bounds-check
done:;
}
void runOldMultiply(float* v, int n) { LAUNCH(oldMultiply, n, v, n); }

// Each thread has a chunk of its own.
__global__ void chunks(float* v, int n) {
  const int each = (n - 1) / (gridDim.x * blockDim.x) + 1, first = THREAD_ID * each;
  for (int i = first; i < min(first + each, n); ++i) v[i] += 1; // quiet: data-race, missing-bounds-check
}
void runChunks(float* v, int n) { chunks<<<4, 64>>>(v, n); }

// A kernel of one dimension under a block of two.
__global__ void ignoresY(float* v, int n) {
  if (THREAD_ID < n) v[THREAD_ID] += 1; // expect: error data-race
}
void runIgnoresY(float* v, int n) { ignoresY<<<(n + 15) / 16, dim3(16, 16)>>>(v, n); }

// A grid of two dimensions is flattened into one index.
__global__ void flattened(float* v, int n) {
  const int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1; // quiet: data-race, missing-bounds-check
}
void runFlattened(float* v, int n) {
  const int blocks = (n + 255) / 256, across = blocks < 1024 ? blocks : 1024;
  flattened<<<dim3(across, (blocks + across - 1) / across), 256>>>(v, n);
}

// An assertion in the kernel states the size.
__global__ void trapsOtherwise(float* v, int n) {
  if (n % blockDim.x) __trap();
  v[THREAD_ID] = 0; // quiet: missing-bounds-check
}
void runTrapsOtherwise(float* v, int n) { LAUNCH(trapsOtherwise, n, v, n); }

// The size is in constant memory.
__constant__ int particleCount;
__global__ void constantSize(float* v) {
  if (THREAD_ID < particleCount) v[THREAD_ID] = 0; // quiet: missing-bounds-check, out-of-bounds
}
void runConstantSize(int n) {
  float* v;
  cudaMalloc(&v, n * sizeof(float));
  cudaMemcpyToSymbol(particleCount, &n, sizeof n);
  LAUNCH(constantSize, n, v);
}

// The size is in a struct on the device.
struct Problem { int size; float* values; };
__global__ void loadedSize(const Problem* problem, float* v) {
  if (THREAD_ID < problem->size) v[THREAD_ID] = 0; // quiet: missing-bounds-check, out-of-bounds
}
void runLoadedSize(const Problem* problem) {
  float* v;
  cudaMalloc(&v, 1000 * sizeof(float));
  LAUNCH(loadedSize, 1000, problem, v);
}

// A class keeps its geometry from the constructor, and its kernel has no guard.
__global__ void advance(float* position, const float* speed) {
  position[THREAD_ID] += speed[THREAD_ID]; // expect: error missing-bounds-check
}
class Simulation {
  enum { kThreads = 128 };
  float *position_, *speed_;
  dim3 grid_;
public:
  Simulation(int n) : grid_((n + kThreads - 1) / kThreads) {
    cudaMalloc(&position_, n * sizeof(float));
    cudaMalloc(&speed_, n * sizeof(float));
  }
  void step() const { advance<<<grid_, kThreads>>>(position_, speed_); }
};
void simulate() { Simulation(1000).step(); }

// Globals hold the buffer and its size.
static float* globalBuffer;
static int globalCount;
__global__ void fromGlobals(float* v) { v[THREAD_ID] = 0; } // expect: warning missing-bounds-check
void setUp(int n) {
  globalCount = n;
  cudaMalloc((void**)&globalBuffer, sizeof(float) * n);
}
void runFromGlobals() { LAUNCH(fromGlobals, globalCount, globalBuffer); }

// A kernel launches another.
__global__ void child(float* v) { v[THREAD_ID] = 0; } // expect: warning missing-bounds-check
__global__ void parent(float* v, int n) { LAUNCH(child, n, v); }
void runParent(float* v, int n) { parent<<<1, 1>>>(v, n); }

// Kernels from a table of function pointers.
__global__ void guarded(float* v, int n) {
  if (THREAD_ID < n) v[THREAD_ID] = 0; // quiet: missing-bounds-check
}
__global__ void unguarded(float* v, int n) { v[THREAD_ID] = 0; } // expect: error missing-bounds-check
void runTable() {
  static const struct {
    const char* name;
    void (*kernel)(float*, int);
  } table[] = {{"a", guarded}, {"b", unguarded}};
  float* v;
  cudaMalloc(&v, 1000 * sizeof(float));
  for (const auto& entry : table) LAUNCH(entry.kernel, 1000, v, 1000);
}

// Passes of a reduction shrink the size and swap the buffers.
__global__ void pass(const float* in, float* out, int n) {
  __shared__ float s[256];
  s[threadIdx.x] = THREAD_ID < n ? in[THREAD_ID] : 0;
  for (int half = 128; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
  }
  if (!threadIdx.x) out[blockIdx.x] = *s; // quiet: data-race, out-of-bounds
}
void reduce(int n) {
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, (n + 255) / 256 * sizeof(float));
  for (; n > 1; n = (n + 255) / 256) {
    LAUNCH(pass, n, in, out, n);
    float* old = in;
    in = out, out = old;
  }
}
