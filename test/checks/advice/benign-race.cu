// args: --select benign-race,data-race
#include <cuda/atomic>

#define CELL (blockIdx.x * blockDim.x + threadIdx.x)

using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ int flag;

__global__ void testBeforeAtomic(const int* v, int* least) {
  if (v[CELL] < *least) atomicMin(least, v[CELL]); // expect: advice benign-race "decides whether to try an atomic"
}

__global__ void atomicTest(const int* v, int* least) {
  if (v[CELL] < Ref(*least).load(cuda::memory_order_relaxed)) atomicMin(least, v[CELL]); // quiet: benign-race
}

__global__ void firstReadOfASwap(const int* v, int* product) {
  int seen = *product; // expect: advice benign-race "decides whether to try an atomic"
  for (int assumed = ~seen; assumed != seen;) {
    assumed = seen;
    seen = atomicCAS(product, assumed, assumed * v[CELL]);
  }
}

// A sum does not make the test again, so the limit is overrun.
__global__ void testBeforeSum(int* count) {
  if (*count < 10) atomicAdd(count, 1); // expect: warning data-race // quiet: benign-race
}

__global__ void equalStores(const int* v, int* isFound) {
  if (v[CELL] < 0) *isFound = 1; // expect: advice benign-race "several store the same value"
}

__global__ void everyThreadStores(int* isFound) {
  *isFound = 1; // expect: advice benign-race "several store the same value"
}

__global__ void atomicStores(const int* v, int* isFound) {
  if (v[CELL] < 0) Ref(*isFound).store(1, cuda::memory_order_relaxed); // quiet: benign-race
}

__global__ void oneWriter(int* isFound) {
  if (CELL == 0) *isFound = 1; // quiet: benign-race
}

__global__ void earlyRead(const int* v, int* isFound, int* out) {
  out[CELL] = *isFound;          // expect: advice benign-race "while others may raise it"
  if (v[CELL] < 0) *isFound = 1; // expect: advice benign-race "several store the same value"
}

__device__ void publish(int* data) {
  *data = 7;
  __threadfence();
  atomicExch(&flag, 1);
}

__global__ void readerWithoutFence(int* data, int* out) {
  if (blockIdx.x == 0) return publish(data);
  while (atomicAdd(&flag, 0) == 0) {}
  *out = *data; // expect: advice benign-race "the reader has no fence after the flag"
}

__global__ void readerWithFence(int* data, int* out) {
  if (blockIdx.x == 0) return publish(data);
  while (atomicAdd(&flag, 0) == 0) {}
  __threadfence();
  *out = *data; // quiet: benign-race
}

__global__ void readerPastTheCache(int* data, int* out) {
  if (blockIdx.x == 0) return publish(data);
  while (atomicAdd(&flag, 0) == 0) {}
  *out = *(volatile int*)data; // quiet: benign-race
}

void launch(int* v, int* least, int* product, int* count, int* isFound, int* out, int* data) {
  testBeforeAtomic<<<4, 64>>>(v, least);
  atomicTest<<<4, 64>>>(v, least);
  firstReadOfASwap<<<4, 64>>>(v, product);
  testBeforeSum<<<4, 64>>>(count);
  equalStores<<<4, 64>>>(v, isFound);
  everyThreadStores<<<4, 64>>>(isFound);
  atomicStores<<<4, 64>>>(v, isFound);
  oneWriter<<<4, 64>>>(isFound);
  earlyRead<<<4, 64>>>(v, isFound, out);
  readerWithoutFence<<<2, 1>>>(data, out);
  readerWithFence<<<2, 1>>>(data, out);
  readerPastTheCache<<<2, 1>>>(data, out);
}
