// 32-bit arithmetic on indices that need more.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

// The product is widened after it has wrapped.
__global__ void widenedLate(float* v, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: warning index-overflow
  if (i < n) v[i] = 0;
}
void runWidenedLate(float* v, size_t n) { widenedLate<<<(n + 255) / 256, 256>>>(v, n); }

// The product is widened first.
__global__ void widenedFirst(float* v, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; // quiet: index-overflow
  if (i < n) v[i] = 0;
}
void runWidenedFirst(float* v, size_t n) { widenedFirst<<<(n + 255) / 256, 256>>>(v, n); }

// Code that is int throughout.
__global__ void allInt(float* v, int rows, int cols) {
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[blockIdx.x * cols + c] = 0; // quiet: index-overflow
}
void runAllInt(float* v, int rows, int cols) { allInt<<<rows, 128>>>(v, rows, cols); }

// A small grid cannot wrap the start of a 64-bit stride loop.
__global__ void smallGrid(float* v, int64_t n) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) // quiet: index-overflow
    v[i] = 0;
}
void runSmallGrid(float* v, int64_t n) { smallGrid<<<1024, 256>>>(v, n); }

// An int counts up to a 64-bit bound.
__global__ void intCounter(float* v, int64_t n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) // expect: warning index-overflow
    v[i] = 0;
}
void runIntCounter(float* v, int64_t n) { intCounter<<<1024, 256>>>(v, n); }

// Constant sizes whose product passes 2^31.
__global__ void logits(float* v, int vocabulary) {
  const int row = blockIdx.x;
  float* mine = v + row * vocabulary; // expect: error index-overflow
  for (int c = threadIdx.x; c < vocabulary; c += blockDim.x) mine[c] = 0;
}
void runLogits() {
  const int tokens = 64 * 1024, vocabulary = 50257;
  float* v;
  cudaMalloc(&v, sizeof(float) * tokens * vocabulary);
  logits<<<tokens, 256>>>(v, vocabulary);
}

// The host refuses sizes that 32 bits cannot hold.
__global__ void refused(float* v, size_t n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; // quiet: index-overflow
  if (i < n) v[i] = 0;
}
void runRefused(float* v, size_t n) {
  if (n > INT_MAX) abort();
  refused<<<(n + 255) / 256, 256>>>(v, n);
}

// The index type is chosen by the size.
template <class Index> __global__ void eitherWidth(float* v, Index n) {
  const Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x; // quiet: index-overflow
  if (i < n) v[i] = 0;
}
void runEitherWidth(float* v, int64_t n) {
  if (n < (1 << 30)) eitherWidth<int><<<(n + 255) / 256, 256>>>(v, n);
  else eitherWidth<int64_t><<<(n + 255) / 256, 256>>>(v, n);
}

// The cast is outside the product.
__global__ void castOutside(char* volume, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
  volume[static_cast<size_t>(z * side * side) + y * side + x] = 0; // expect: error index-overflow
}
void runCastOutside(char* volume) { castOutside<<<dim3(8, 2048, 2048), 256>>>(volume, 2048); }

// A hash wraps on purpose.
__global__ void hashed(const float* table, float* v, size_t n) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) v[i] = table[(uint32_t(i) * 2654435761u) % 1021]; // quiet: index-overflow
}
void runHashed(const float* table, float* v, size_t n) { hashed<<<(n + 255) / 256, 256>>>(table, v, n); }

// The remainder of a wide index fits an int.
__global__ void channelOf(float* v, const float* bias, size_t n, int channels) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const int channel = i % channels; // quiet: index-overflow
  if (i < n) v[i] += bias[channel];
}
void runChannelOf(float* v, const float* bias, size_t n, int channels) {
  channelOf<<<(n + 255) / 256, 256>>>(v, bias, n, channels);
}

// The bound on an argument allows a matrix of more than 2^32 cells.
__global__ void pairs(char* table, unsigned n) {
  const unsigned c = blockIdx.y * blockDim.x + threadIdx.x;
  if (c < n) table[blockIdx.x * n + c] = 0; // expect: error index-overflow
}
int main(int argc, char** argv) {
  const unsigned n = argc > 1 ? atoi(argv[1]) : 100;
  if (n == 0 || n > 100000) return 1;
  char* table;
  cudaMalloc(&table, size_t(n) * n);
  pairs<<<dim3(n, (n + 255) / 256), 256>>>(table, n);
}

// A 64-bit offset is kept in an int.
__global__ void narrowed(float* v, int64_t stride) {
  const int offset = blockIdx.x * stride; // expect: warning index-overflow
  for (int64_t c = threadIdx.x; c < stride; c += blockDim.x) v[offset + c] = 0;
}
void runNarrowed(float* v, int64_t rows, int64_t stride) { narrowed<<<rows, 128>>>(v, stride); }
