// args: --select size-limit,index-overflow
#include <algorithm>
#include <cassert>
#include <vector>

__global__ void scaleRows(float* m, int width) {
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    m[blockIdx.x * width + i] *= 2; // expect: advice size-limit "once 'm' passes 2^32 elements, 16 GiB"
}
void scale(float* m, int rows, int width) { scaleRows<<<rows, 256>>>(m, width); }

// A container's size is 64 bits wide whatever it holds.
__global__ void scaleListed(double* m, int width) {
  const int row = blockIdx.x;
  m[row * width + threadIdx.x] *= 2; // expect: advice size-limit "2^31 elements, 16 GiB"
}
void listed(double* m, const std::vector<int>& rows, const std::vector<int>& columns) {
  scaleListed<<<rows.size(), 32>>>(m, columns.size());
}

__global__ void scaleFew(float* m, int width) {
  m[blockIdx.x * width + threadIdx.x] *= 2; // quiet: size-limit
}
void few(float* m, int rows, int width) {
  assert(rows <= 4096 && width <= 4096);
  scaleFew<<<rows, 32>>>(m, width);
}

struct Page {
  float values[256];
};
// It would take 2 TiB.
__global__ void clearPages(Page* pages, int across) {
  const int row = blockIdx.x;
  pages[row * across].values[threadIdx.x] = 0; // quiet: size-limit
}
void pages(Page* all, int rows, int across) { clearPages<<<rows, 256>>>(all, across); }

__global__ void mark(float* x) { x[size_t(blockIdx.y) * 32 + threadIdx.x] = 1; }
void onY(float* x, int rows) {
  mark<<<dim3(1, (rows + 15) / 16), 32>>>(x); // expect: advice size-limit "from rows = 1048561 on"
}
void capped(float* x, int rows) {
  mark<<<dim3(1, std::min(rows, 65535)), 32>>>(x); // quiet: size-limit
}

__global__ void oneBlock(float* x, int n) {
  if (threadIdx.x < n) x[threadIdx.x] = 1;
}
void inBlock(float* x, int n) {
  oneBlock<<<1, n>>>(x, n); // expect: advice size-limit "from n = 1025 on"
}

float* allocate(int rows, int columns) {
  float* m;
  cudaMalloc(&m, rows * columns * sizeof(float)); // expect: advice size-limit "'rows * columns'"
  cudaMemset(m, 0, rows * columns * sizeof(float)); // quiet: size-limit
  return m;
}
