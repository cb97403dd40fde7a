// Guards are checked, not trusted. No buffer's size is visible here. Each fault stands beside a correct twin.
// args: --select correctness
#include <cstddef>

constexpr int divideUp(int items, int step) { return (items + step - 1) / step; }

// <= for <, whatever holds the count.

struct Particles {
  float* charge;
  unsigned count;
};

template <typename T>
struct Span {
  T* data;
  size_t length;
  __host__ __device__ size_t size() const { return length; }
  __device__ T& operator[](size_t i) const { return data[i]; }
};

__global__ void ionizeOneMore(Particles particles) {
  const unsigned p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p > particles.count) return;
  particles.charge[p] += 1; // expect: warning out-of-bounds
}

__global__ void ionize(Particles particles) {
  const unsigned p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p + 1 > particles.count) return;
  particles.charge[p] += 1; // quiet: out-of-bounds
}

__global__ void clearSpanAndOneMore(Span<float> span) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i <= span.size()) span[i] = 0; // expect: warning out-of-bounds
}

__global__ void fillRangeAndOneMore(float* begin, float* end) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= end - begin) begin[i] = 1; // expect: warning out-of-bounds
}

__global__ void fillRange(float* begin, float* end) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < end - begin) begin[i] = 1; // quiet: out-of-bounds, missing-bounds-check
}

__global__ void fillIndicesAndOneMore(float* x, int begin, int end) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= end - begin) x[i] = 1; // expect: warning out-of-bounds
}

__global__ void fillInclusiveRange(float* x, int first, int last) {
  const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last) x[i] = 1; // quiet: out-of-bounds
}

__global__ void strideOneMore(float* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += gridDim.x * blockDim.x)
    x[i] = 0; // expect: warning out-of-bounds
}

// Cells count from 1, between two ghosts.
__global__ void relaxInterior(const float* in, float* out, int cells) {
  const int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= cells) out[i] = in[i - 1] + in[i + 1]; // quiet: out-of-bounds
}

__global__ void upToLast(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n - 1) x[i] = 0; // quiet: out-of-bounds
}

void counts(Particles particles, Span<float> span, float* x, float* y, int n, int begin, int end) {
  ionizeOneMore<<<divideUp(particles.count, 128), 128>>>(particles);
  ionize<<<divideUp(particles.count, 128), 128>>>(particles);
  clearSpanAndOneMore<<<(span.size() + 127) / 128, 128>>>(span);
  fillRangeAndOneMore<<<divideUp(n, 128), 128>>>(x, x + n);
  fillRange<<<divideUp(n, 128), 128>>>(x, x + n);
  fillIndicesAndOneMore<<<divideUp(end - begin, 128), 128>>>(x, begin, end);
  fillInclusiveRange<<<divideUp(end - begin + 1, 128), 128>>>(x, begin, end);
  strideOneMore<<<80, 128>>>(x, n);
  relaxInterior<<<divideUp(n, 128), 128>>>(x, y, n);
  upToLast<<<divideUp(n, 128), 128>>>(x, n);
}

// Tests of two axes.

__global__ void vignetteBothOutside(uchar4* image, size_t pitch, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width && y >= height) return;
  image[y * pitch + x].w = 255; // expect: warning missing-bounds-check
}

__global__ void vignetteEitherInside(uchar4* image, size_t pitch, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width || y < height) image[y * pitch + x].w = 255; // expect: warning missing-bounds-check
}

__global__ void vignetteLostComparison(uchar4* image, size_t pitch, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && height) image[y * pitch + x].w = 255; // expect: warning missing-bounds-check
}

__global__ void vignette(uchar4* image, size_t pitch, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const bool isOutside = (x >= width) | (y >= height);
  if (!isOutside) image[y * pitch + x].w = 255; // quiet: missing-bounds-check
}

__global__ void padClampingColumns(const float* in, float* padded, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float value = in[y * width + min(x, width - 1)]; // expect: warning missing-bounds-check
  if (x < width && y < height) padded[y * width + x] = value;
}

__global__ void padClampingBoth(const float* in, float* padded, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float value = in[min(y, height - 1) * width + min(x, width - 1)]; // quiet: missing-bounds-check
  if (x < width && y < height) padded[y * width + x] = value;
}

__global__ void padWrapping(const float* in, float* padded, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float value = in[y % height * width + x % width]; // quiet: missing-bounds-check
  if (x < width && y < height) padded[y * width + x] = value;
}

void images(uchar4* image, size_t pitch, const float* in, float* out, int width, int height) {
  const dim3 block(32, 8), grid(divideUp(width, 32), divideUp(height, 8));
  vignetteBothOutside<<<grid, block>>>(image, pitch, width, height);
  vignetteEitherInside<<<grid, block>>>(image, pitch, width, height);
  vignetteLostComparison<<<grid, block>>>(image, pitch, width, height);
  vignette<<<grid, block>>>(image, pitch, width, height);
  padClampingColumns<<<grid, block>>>(in, out, width, height);
  padClampingBoth<<<grid, block>>>(in, out, width, height);
  padWrapping<<<grid, block>>>(in, out, width, height);
}

// An access that was left outside.

__global__ void adamReadsEarly(float* weights, const float* gradients, float* moments, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float gradient = gradients[i]; // expect: warning missing-bounds-check
  if (i >= n) return;
  moments[i] = 0.9f * moments[i] + 0.1f * gradient;
  weights[i] -= moments[i];
}

__global__ void adamForgetsBraces(float* weights, float* gradients, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) weights[i] -= gradients[i];
  gradients[i] = 0; // expect: warning missing-bounds-check
}

// The partial sums are sized by the grid.
__global__ void sumByBlock(const float* x, float* partials, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&partials[blockIdx.x], i < n ? x[i] : 0.0f); // quiet: missing-bounds-check, out-of-bounds
}

// A count that is clamped to what remains is a guard.
__global__ void copyWhatRemains(const float* in, float* out, int n) {
  const int first = blockIdx.x * 512;
  const int count = min(512, n - first);
  for (int k = threadIdx.x; k < count; k += blockDim.x)
    out[first + k] = in[first + k]; // quiet: missing-bounds-check, out-of-bounds
}

__global__ void copyWholeChunks(const float* in, float* out, int n) {
  const int first = blockIdx.x * 512;
  const int count = min(512, n);
  for (int k = threadIdx.x; k < count; k += blockDim.x)
    out[first + k] = 2; // expect: warning missing-bounds-check
}

void optimize(float* weights, float* gradients, float* moments, int n) {
  adamReadsEarly<<<divideUp(n, 256), 256>>>(weights, gradients, moments, n);
  adamForgetsBraces<<<divideUp(n, 256), 256>>>(weights, gradients, n);
  sumByBlock<<<divideUp(n, 256), 256>>>(weights, moments, n);
  copyWhatRemains<<<divideUp(n, 512), 128>>>(weights, moments, n);
  copyWholeChunks<<<divideUp(n, 512), 128>>>(weights, moments, n);
}

// Where a stride loop starts, and whether the grid gets to the bound.

__global__ void checksumFromWrongStart(const unsigned* words, unsigned* sum, int n) {
  for (int i = blockIdx.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) // expect: warning incomplete-coverage
    atomicXor(sum, words[i]);
}

__global__ void checksumByColumns(const unsigned* words, unsigned* sum, int n) {
  for (int i = threadIdx.x * gridDim.x + blockIdx.x; i < n; i += gridDim.x * blockDim.x) // quiet: incomplete-coverage
    atomicXor(sum, words[i]);
}

__global__ void checksumByWarps(const unsigned* words, unsigned* sum, int rows) {
  const int warps = gridDim.x * blockDim.x / 32;
  for (int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; row < rows; row += warps) // quiet: incomplete-coverage
    atomicXor(sum, words[row * 32 + threadIdx.x % 32]);
}

__global__ void invertWords(unsigned* words, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) words[i] = ~words[i];
}

__global__ void invertPairs(unsigned* words, int n) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) words[i] = ~words[i];
  if (i + 1 < n) words[i + 1] = ~words[i + 1];
}

void hash(unsigned* words, unsigned* sum, int n) {
  checksumFromWrongStart<<<40, 128>>>(words, sum, n);
  checksumByColumns<<<40, 128>>>(words, sum, n);
  checksumByWarps<<<40, 128>>>(words, sum, n);
  invertWords<<<divideUp(n, 256), 128>>>(words, n); // expect: warning incomplete-coverage
  invertPairs<<<divideUp(n, 256), 128>>>(words, n); // quiet: incomplete-coverage
}

// The count as the block, and swaps.

void countAsBlock(unsigned* words, int n) {
  invertWords<<<divideUp(n, 256), n>>>(words, n); // expect: warning invalid-launch
}

void smallCountAsBlock(unsigned* words, int n) {
  if (n <= 1024) invertWords<<<1, n>>>(words, n); // quiet: invalid-launch
}

void clampedBlock(unsigned* words, int n) {
  const int threads = n < 512 ? n : 512;
  invertWords<<<divideUp(n, threads), threads>>>(words, n); // quiet: invalid-launch
}

void swappedByShift(unsigned* words, int n) {
  invertWords<<<128, (n + 127) >> 7>>>(words, n); // expect: warning invalid-launch
}

void swappedByRemainder(unsigned* words, int n) {
  const int blocks = n / 192 + (n % 192 != 0);
  invertWords<<<192, blocks>>>(words, n); // expect: warning invalid-launch
}

void swappedByCeil(unsigned* words, int n) {
  const dim3 threads(64), blocks(ceilf(float(n) / threads.x));
  invertWords<<<threads, blocks>>>(words, n); // expect: warning invalid-launch
}

// A block for each row, and a warp for each 32 columns up to a stated limit.
void wholeWarps(unsigned* words, int n) {
  if (n > 1024) return;
  invertWords<<<1, divideUp(n, 32) * 32>>>(words, n); // quiet: invalid-launch
}
