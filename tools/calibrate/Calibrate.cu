// Measures the rates and latencies that lib/gpu/Cards.cpp holds for a card. Build and run:
//   nvcc -O3 -arch=native tools/calibrate/Calibrate.cu -o calibrate && ./calibrate
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int kBlock = 256;
constexpr size_t kMiB = 1 << 20;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "calibrate: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// The median of several runs, after one that warms up.
template <class Launch>
double microsecondsOf(Launch launch) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  std::vector<float> times(8);
  for (float& time : times) {
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&time, start, end));
  }
  check(cudaGetLastError());
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  std::sort(times.begin() + 1, times.end());
  return 1000.0 * times[times.size() / 2];
}

__device__ size_t threadNumber() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void nothing() {}

__global__ void copy(const float4* in, float4* out) { out[threadNumber()] = in[threadNumber()]; }

/// `mask` keeps these within the memory under test; lanes are `stride` words apart.
__global__ void readPastL1(const float* in, size_t mask, int stride, float* out) {
  float sum = 0;
#pragma unroll
  for (int turn = 0; turn < 16; ++turn)
    sum +=
        __ldcg(in + ((threadNumber() + size_t{gridDim.x} * blockDim.x * turn + 4096 * turn) * stride & mask));
  if (sum == 1) *out = sum;
}

__global__ void write(float* out, size_t mask, int stride) {
  for (int turn = 0; turn < 16; ++turn)
    out[(threadNumber() + size_t{gridDim.x} * blockDim.x * turn + 4096 * turn) * stride & mask] = 0;
}

__global__ void add(float* out, size_t mask, int stride) {
  atomicAdd(out + (threadNumber() * stride & mask), 1.0f);
}

__global__ void addFromOneLane(float* out) {
  if (threadIdx.x % 32 == 0) atomicAdd(out, 1.0f);
}

__global__ void readFromL1(const float* in, int stride, float* out) {
  float sum = 0;
#pragma unroll 16
  for (int turn = 0; turn < 1024; ++turn)
    sum += __ldca(in + threadIdx.x % 32 * stride + turn % 64);
  if (sum == 1) *out = sum;
}

__global__ void link(unsigned* chain, unsigned step, unsigned length) {
  chain[threadNumber() * step] = (threadNumber() + 1) % length * step;
}

__global__ void chase(const unsigned* chain, int hops, float* cyclesPerHop) {
  unsigned at = 0;
  const long long start = clock64();
  for (int hop = 0; hop < hops; ++hop)
    at = chain[at];
  *cyclesPerHop = at == ~0U ? 0 : static_cast<float>(clock64() - start) / hops;
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

float latencyOver(size_t bytes, int hops, float* memory, float* result) {
  constexpr unsigned kStep = 32;
  const auto length = static_cast<unsigned>(bytes / (kStep * sizeof(unsigned)));
  auto* chain = reinterpret_cast<unsigned*>(memory);
  link<<<length / 32, 32>>>(chain, kStep, length);
  chase<<<1, 1>>>(chain, hops, result);
  float cycles = 0;
  check(cudaMemcpy(&cycles, result, sizeof cycles, cudaMemcpyDeviceToHost));
  return cycles;
}

} // namespace

int main() {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  constexpr size_t kBytes = 2048 * kMiB;
  float *memory, *result;
  check(cudaMalloc(&memory, kBytes));
  check(cudaMalloc(&result, sizeof(float)));
  check(cudaMemset(memory, 0, kBytes));

  constexpr long long kSpin = 100'000'000;
  const double cyclesPerMicrosecond = kSpin / microsecondsOf([] { spin<<<1, 1>>>(kSpin); });
  const auto cyclesOf = [&](auto launch) { return microsecondsOf(launch) * cyclesPerMicrosecond; };
  std::printf("%s: %d SMs, %.0f MHz, %d MiB of L2\n", card.name, card.multiProcessorCount,
              cyclesPerMicrosecond, card.l2CacheSize >> 20);

  auto* vectors = reinterpret_cast<float4*>(memory);
  constexpr size_t kHalf = kBytes / 2 / sizeof(float4);
  std::printf("DRAM, copying: %.0f GB/s\n", kBytes / microsecondsOf([&] {
                                              copy<<<kHalf / kBlock, kBlock>>>(vectors, vectors + kHalf);
                                            }) / 1000);

  constexpr int kBlocks = 1 << 16;
  constexpr double kThreads = double{kBlocks} * kBlock;
  constexpr size_t kInL2 = 8 * kMiB / sizeof(float) - 1;
  for (const int stride : {1, 8, 32}) {
    const double sectors = kThreads / (stride == 1 ? 8 : 1);
    std::printf(
        "L2 sectors per cycle, lanes %d words apart: %.1f read, %.1f written, %.1f added to\n", stride,
        16 * sectors / cyclesOf([&] { readPastL1<<<kBlocks, kBlock>>>(memory, kInL2, stride, result); }),
        16 * sectors / cyclesOf([&] { write<<<kBlocks, kBlock>>>(memory, kInL2, stride); }),
        sectors / cyclesOf([&] { add<<<kBlocks, kBlock>>>(memory, kInL2, stride); }));
  }
  std::printf("cycles per atomic on one address: %.2f from all lanes, %.2f from one lane of each warp\n",
              cyclesOf([&] { add<<<kBlocks, kBlock>>>(memory, 0, 0); }) / kThreads,
              cyclesOf([&] { addFromOneLane<<<kBlocks, kBlock>>>(memory); }) / (kThreads / 32));
  for (const size_t words : {32, 256, 1024, 4096, 16384})
    std::printf("cycles per sector added to, within %zu bytes: %.2f\n", words * sizeof(float),
                cyclesOf([&] { add<<<kBlocks, kBlock>>>(memory, words - 1, 1); }) / (kThreads / 8));
  for (const int stride : {1, 8, 32, 33})
    std::printf("L1 cycles per request, lanes %d words apart: %.1f\n", stride,
                cyclesOf([&] {
                  readFromL1<<<card.multiProcessorCount * 8, kBlock>>>(memory, stride, result);
                }) / (8 * kBlock / 32 * 1024));
  for (const int threads : {32, 256, 1024})
    std::printf("cycles per empty block of %d: %.2f\n", threads,
                cyclesOf([&] { nothing<<<1 << 20, threads>>>(); }) / (1 << 20));
  std::printf("latency in cycles: %.0f L1, %.0f L2, %.0f DRAM\n", latencyOver(8192, 100'000, memory, result),
              latencyOver(8 * kMiB, 200'000, memory, result), latencyOver(kBytes, 50'000, memory, result));
}
