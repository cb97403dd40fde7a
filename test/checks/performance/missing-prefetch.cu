#include <algorithm>
#include <cstdio>
#include <cstring>

#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)

constexpr int kCount = 1 << 22;
constexpr size_t kBytes = kCount * sizeof(float);

// Reads one buffer and writes another.
__global__ void square(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] * in[i];
}

template <typename T>
T* managed(size_t n) {
  void* memory;
  CHECK(cudaMallocManaged(&memory, n * sizeof(T)));
  return static_cast<T*>(memory);
}
static void ramp(float* v, int n) {
  while (n--) *v++ = n;
}
static void toDevice(const void* memory, size_t bytes) { CHECK(cudaMemPrefetchAsync(memory, bytes, 0)); }

// Helpers allocate and fill; the size is open.
void viaHelpers(float* out, int n) {
  float* in = managed<float>(n);
  ramp(in, n);
  square<<<256, 256>>>(in, out, n); // expect: warning missing-prefetch
  square<<<256, 256>>>(in, out, n);
}

// The standard library fills.
void viaLibrary(float* out, const float* source) {
  float *a = managed<float>(kCount), *b = managed<float>(kCount), *c = managed<float>(kCount);
  std::fill(a, a + kCount, 1.0f);
  square<<<256, 256>>>(a, out, kCount); // expect: warning missing-prefetch "16 MiB"
  memset(b, 0, kBytes);
  square<<<256, 256>>>(b, out, kCount); // expect: warning missing-prefetch
  std::memcpy(c, source, kBytes);
  square<<<256, 256>>>(c, out, kCount); // expect: warning missing-prefetch
}

// A file fills.
void viaFile(float* out, FILE* file) {
  float* d = managed<float>(kCount);
  fread(d, sizeof(float), kCount, file);
  square<<<256, 256>>>(d, out, kCount); // expect: warning missing-prefetch
}

// A class owns the buffer.
struct Signal {
  explicit Signal(int n) : size(n) { cudaMallocManaged(&samples, n * sizeof(float)); }
  ~Signal() { cudaFree(samples); }
  float& operator[](int i) { return samples[i]; }
  float* samples;
  int size;
};
void viaClass(float* out) {
  Signal signal(kCount);
  for (int i = 0; i < signal.size; ++i) signal[i] = i;
  square<<<256, 256>>>(signal.samples, out, signal.size); // expect: warning missing-prefetch
}

// A managed variable.
__managed__ float samples[kCount];
void viaVariable(float* out) {
  for (int i = 0; i < kCount; ++i) samples[i] = i;
  square<<<256, 256>>>(samples, out, kCount); // expect: warning missing-prefetch
}

// The prefetch comes before the host's writes.
void tooEarly(float* out) {
  float* early = managed<float>(kCount);
  toDevice(early, kBytes);
  ramp(early, kCount);
  square<<<256, 256>>>(early, out, kCount); // expect: warning missing-prefetch
}

// The result is read back.
float readBack(const float* in) {
  float *out = managed<float>(kCount), sum = 0;
  square<<<256, 256>>>(in, out, kCount);
  cudaDeviceSynchronize();
  for (int i = 0; i < kCount; ++i) sum += out[i]; // expect: warning missing-prefetch "move back"
  return sum;
}

// Prefetched both ways.
float prefetched() {
  float *v = managed<float>(kCount), sum = 0;
  ramp(v, kCount);
  toDevice(v, kBytes);
  square<<<256, 256>>>(v, v, kCount);
  cudaMemPrefetchAsync(v, kBytes, {cudaMemLocationTypeHost, 0}, 0);
  cudaDeviceSynchronize();
  for (int i = 0; i < kCount; ++i) sum += v[i];
  return sum;
}

// Prefetched where the device can.
void prefetchedIfAble(float* out) {
  float* v = managed<float>(kCount);
  ramp(v, kCount);
  int isAble = 0;
  cudaDeviceGetAttribute(&isAble, cudaDevAttrConcurrentManagedAccess, 0);
  if (isAble) toDevice(v, kBytes);
  square<<<256, 256>>>(v, out, kCount);
}

// Prefetched in a loop over the buffers.
void prefetchedInLoop() {
  float *a = managed<float>(kCount), *b = managed<float>(kCount);
  for (int i = 0; i < kCount; ++i) a[i] = b[i] = i;
  for (float* each : {a, b}) toDevice(each, kBytes);
  square<<<256, 256>>>(a, b, kCount);
}

// The host touches only a few elements.
float glance() {
  float* v = managed<float>(kCount);
  cudaMemset(v, 0, kBytes);
  v[0] = 1;
  square<<<256, 256>>>(v, v, kCount);
  cudaDeviceSynchronize();
  float sum = v[kCount - 1];
  for (int i = 0; i < 10; ++i) sum += v[i];
  return sum;
}

// A small buffer, and pinned memory.
void others(float* out) {
  float *small = managed<float>(256), *pinned;
  ramp(small, 256);
  square<<<1, 256>>>(small, out, 256);
  cudaMallocHost(&pinned, kBytes);
  ramp(pinned, kCount);
  square<<<256, 256>>>(pinned, out, kCount);
}
