#include <cstdint>

__global__ void scaleRows(short* m, int stride) {
  const int row = blockIdx.x;
  m[row * stride + threadIdx.x] *= 2; // expect: warning index-overflow "once 'm' passes 2^31 elements, 4 GiB"
}
void narrowed(short* m, int64_t rows, int64_t stride) { scaleRows<<<rows, 32>>>(m, stride); }

__global__ void scaleWide(short* m, int stride) {
  m[int64_t(blockIdx.x) * stride + threadIdx.x] *= 2; // quiet: index-overflow
}
void widened(short* m, int64_t rows, int64_t stride) { scaleWide<<<rows, 32>>>(m, stride); }

__global__ void scaleChecked(short* m, int stride) {
  const int row = blockIdx.x;
  m[row * stride + threadIdx.x] *= 2; // quiet: index-overflow
}
void checked(short* m, int64_t rows, int64_t stride) {
  if (stride < 32 || rows * stride > INT32_MAX) return;
  scaleChecked<<<rows, 32>>>(m, stride);
}

// The product wraps only in a late turn.
__global__ void sumColumn(const float* m, float* sums, int rows, int stride) {
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += m[r * stride + threadIdx.x]; // expect: warning index-overflow
  sums[threadIdx.x] = sum;
}
void columns(const float* m, float* sums, size_t rows, size_t stride) { sumColumn<<<1, 32>>>(m, sums, rows, stride); }

// Data picks the page.
__global__ void readPages(const float* pool, const int* pages, float* out, int pageSize) {
  out[size_t(blockIdx.x) * 32 + threadIdx.x] = pool[pages[blockIdx.x] * pageSize + threadIdx.x]; // expect: warning index-overflow "'pool'"
}
void paged(const float* pool, const int* pages, float* out, int64_t pageSize) {
  readPages<<<4, 32>>>(pool, pages, out, pageSize);
}

// One finding, for the instance that takes the least memory.
template <class T> __global__ void clearRows(T* m, int stride) {
  const int row = blockIdx.x;
  m[row * stride + threadIdx.x] = 0; // expect: warning index-overflow "2 GiB"
}
void both(double* a, char* b, int64_t rows, int64_t stride) {
  clearRows<<<rows, 32>>>(a, stride);
  clearRows<<<rows, 32>>>(b, stride);
}
