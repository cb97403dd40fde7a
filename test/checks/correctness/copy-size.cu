// Byte counts of copies and fills.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

template <class T> T* allocate(size_t count) {
  T* p;
  cudaMalloc(&p, count * sizeof(T));
  return p;
}
constexpr auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;

// A count of elements.
void elements(const float* host, int n) {
  cudaMemcpy(allocate<float>(n), host, n, kUp); // expect: error copy-size "sizeof(float)"
}

// A product of extents, in another order.
void extents(int w, int h) { cudaMemsetAsync(allocate<double>(w * h), 0, h * w); } // expect: error copy-size

// A constant count.
void constantCount() {
  int host[100];
  cudaMemcpy(host, allocate<int>(100), 100, kDown); // expect: error copy-size
}

// Elements of one byte.
void bytes(const uint8_t* host, int n) { cudaMemcpy(allocate<uint8_t>(n), host, n, kUp); } // quiet: copy-size

// The caller's count is already in bytes.
void alreadyBytes(const float* host, size_t size) {
  float* device;
  cudaMalloc(&device, size);
  cudaMemcpy(device, host, size, kUp); // quiet: copy-size
}

// The first quarter of a buffer.
void quarter(const float* host, int n) {
  cudaMemcpy(allocate<float>(4 * n), host, n * sizeof(float), kUp); // quiet: copy-size
}

// An array parameter is a pointer.
void decayed(const float host[64]) {
  cudaMemcpy(allocate<float>(64), host, sizeof(host), kUp); // expect: error copy-size
}

// A real array, and one pointee.
void wholeArray(double* one) {
  const float host[64] = {};
  cudaMemcpy(allocate<float>(64), host, sizeof host, kUp); // quiet: copy-size
  cudaMemcpy(one, allocate<double>(8), sizeof *one, kDown); // quiet: copy-size
}

// The count times the size of a pointer.
void timesPointer(const float* host, int n) {
  cudaMemcpy(allocate<float>(n), host, n * sizeof(host), kUp); // expect: error copy-size
}

// The size of a wider type.
void widerType(int n) { cudaMemset(allocate<float>(n), 0, n * sizeof(double)); } // expect: error copy-size

// The allocation forgot sizeof.
void smallAllocation(const int* host, int n) {
  int* device;
  cudaMalloc(&device, n);
  cudaMemcpy(device, host, n * sizeof(int), kUp); // expect: error copy-size
}

// The allocation lacks parentheses.
void precedence(const int* host, int rows) {
  int* starts;
  cudaMalloc(&starts, rows + 1 * sizeof(int));
  cudaMemcpy(starts, host, (rows + 1) * sizeof(int), kUp); // expect: error copy-size
}

// The padded size is copied from an unpadded source.
void paddedSource(int n) {
  const int padded = (n + 31) / 32 * 32;
  float* host = (float*)calloc(n, sizeof(float));
  cudaMemcpy(allocate<float>(padded), host, padded * sizeof(float), kUp); // expect: error copy-size
}

// An offset in bytes is added to a typed pointer.
void byteOffset(const float* host) {
  const size_t half = 512 * sizeof(float);
  cudaMemcpy(allocate<float>(1024) + half, host, half, kUp); // expect: error copy-size
}

// The last chunk is cut.
void cutChunks(const float* host, int n) {
  float* device = allocate<float>(n);
  for (int at = 0; at < n; at += 1024)
    cudaMemcpyAsync(device + at, host + at, min(1024, n - at) * sizeof(float), kUp); // quiet: copy-size
}

// A count that came back from the device sizes the next copy.
void compacted(int n) {
  int kept, *host = new int[n];
  cudaMemcpy(&kept, allocate<int>(1), sizeof kept, kDown);
  cudaMemcpy(host, allocate<int>(n), kept * sizeof(int), kDown); // quiet: copy-size
}

// Two unrelated sizes get the benefit of the doubt.
void unrelated(const float* host, int capacity, int used) {
  cudaMemcpy(allocate<float>(capacity), host, used * sizeof(float), kUp); // quiet: copy-size
}

// A wide counter lands in an int.
int wideCounter() {
  int count;
  cudaMemcpy(&count, allocate<size_t>(1), sizeof(size_t), kDown); // expect: error copy-size
  return count;
}

// More than a constant table holds.
__constant__ float taps[9];
void pastSymbol(const float* host) {
  cudaMemcpyToSymbol(taps, host, 25 * sizeof(float)); // expect: error copy-size
}

// A pitched buffer is filled by rows and as a whole.
void pitched(const float* host, int w, int h) {
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, w * sizeof(float), h);
  cudaMemset(image, 0, pitch * h); // quiet: copy-size
  cudaMemcpy2D(image, pitch, host, w * sizeof(float), w * sizeof(float), h, kUp); // quiet: copy-size
}

// A literal that is the size of one element.
void firstOfFour(float* host) { cudaMemcpy(host, allocate<float>(4), 4, kDown); } // quiet: copy-size

// The size of a narrower type.
void narrowerType(const double* host, int n) {
  cudaMemcpy(allocate<double>(n), host, n * sizeof(float), kUp); // expect: warning copy-size
}

// A pointer is what is being copied.
__device__ float* current;
void onePointer(float** table) {
  float* row = allocate<float>(8);
  cudaMemcpy(table + 1, &row, sizeof(row), kUp); // quiet: copy-size
  cudaMemcpyToSymbol(current, &row, sizeof(row)); // quiet: copy-size
}
