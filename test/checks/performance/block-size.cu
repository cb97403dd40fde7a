// One element for each thread.
__global__ void scale(float* v, int n) {
  int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

// Many elements for each thread.
__global__ void scaleAll(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2;
}

// A warp works together.
__global__ void swapPairs(float* v) {
  v[blockIdx.x * 32 + threadIdx.x] = __shfl_xor_sync(~0u, v[blockIdx.x * 32 + threadIdx.x], 1);
}

#define THREADS 200
enum { kSide = 10 };
struct Shape { int threads = 48; };

void literals(float* v, int n) {
  scale<<<(n + THREADS - 1) / THREADS, THREADS>>>(v, n);    // expect: warning block-size "blocks of 200 threads"
  scale<<<(n + 99) / 100, dim3(kSide, kSide)>>>(v, n);      // expect: warning block-size "128 lanes, and 28"
  scale<<<n, 1>>>(v, n);                                    // expect: warning block-size "blocks of 1 thread leave"
  scaleAll<<<512, 16>>>(v, n);                              // expect: warning block-size "50%"
  scale<<<(n + 999) / 1000, 1000>>>(v, n);                  // expect: warning block-size "such as 1024"
  scale<<<(n + 31) / 32, 32>>>(v, n);                       // expect: warning block-size "one-warp blocks"
  scale<<<32768, dim3(8, 4)>>>(v, 1 << 20);                 // expect: warning block-size "one-warp blocks"
  scale<<<1, 1>>>(v, 1);
  scale<<<1, 10>>>(v, 10);
  scale<<<(n + 95) / 96, dim3(16, 6)>>>(v, n);
  scale<<<(n + 63) / 64, 64>>>(v, n);
  scale<<<4, 32>>>(v, 128);
  scaleAll<<<4096, 32>>>(v, n);
  swapPairs<<<n, 32>>>(v);
}

void members(float* v, int n) {
  dim3 block;
  block.x = 12, block.y = 12;
  scale<<<(n + 143) / 144, block>>>(v, n); // expect: warning block-size "144"
  block.y = 8;
  scale<<<(n + 95) / 96, block>>>(v, n);
  Shape shape;
  scaleAll<<<512, shape.threads>>>(v, n); // expect: warning block-size "48"
}

template <int Threads>
void fromTemplate(float* v, int n) {
  scaleAll<<<512, Threads>>>(v, n); // expect: warning block-size "blocks of 72"
}
static void fromCaller(float* v, int n, int threads = 150) {
  scaleAll<<<512, threads>>>(v, n); // expect: warning block-size "blocks of 150"
}
void callers(float* v, int n) {
  fromTemplate<72>(v, n);
  fromCaller(v, n);
  auto fromLambda = [&](int threads) { scaleAll<<<512, threads>>>(v, n); }; // expect: warning block-size "33"
  fromLambda(33);
  void* arguments[] = {&v, &n};
  cudaLaunchKernel((void*)scaleAll, dim3(512), dim3(80), arguments); // expect: warning block-size "80"
}

void openSizes(float* v, int n, int threads) {
  scaleAll<<<512, threads>>>(v, n);
  scaleAll<<<512, n < 256 ? n : 256>>>(v, n);
  scaleAll<<<512, (threads + 31) / 32 * 32>>>(v, n);
  int blocks, best;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &best, scaleAll);
  scaleAll<<<blocks, best>>>(v, n);
}
