// Pointers that are used on the wrong side of the bus.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__global__ void twice(float* v) { v[threadIdx.x] *= 2; }
constexpr size_t kBytes = 32 * sizeof(float);
float* deviceFloats() {
  float* p;
  cudaMalloc((void**)&p, kBytes);
  return p;
}

// Memory from malloc.
void fromMalloc() { twice<<<1, 32>>>((float*)malloc(kBytes)); } // expect: error wrong-memory-space

// The middle of an array from new.
void fromNew() { twice<<<1, 32>>>(new float[64] + 32); } // expect: error wrong-memory-space

// An array on the stack.
void fromStack() {
  float v[32] = {};
  twice<<<1, 32>>>(v); // expect: error wrong-memory-space
}

// A host global.
float hostTable[32];
void fromGlobal() { twice<<<1, 32>>>(hostTable); } // expect: error wrong-memory-space

// The runtime gives the symbol's address.
__device__ float lookedUp[32];
void byAddress() {
  void* p;
  cudaGetSymbolAddress(&p, lookedUp);
  twice<<<1, 32>>>(static_cast<float*>(p)); // quiet: wrong-memory-space
}

// Pinned, registered and managed memory are all within reach.
__managed__ float managedTable[32];
void reachable() {
  float *pinned, *registered = (float*)malloc(kBytes), *mapped;
  cudaMallocHost(&pinned, kBytes);
  cudaHostRegister(registered, kBytes, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, registered, 0);
  twice<<<1, 32>>>(pinned); // quiet: wrong-memory-space
  twice<<<1, 32>>>(mapped); // quiet: wrong-memory-space
  twice<<<1, 32>>>(managedTable); // quiet: wrong-memory-space
}

// A host scalar is passed by address.
__global__ void scaleBy(float* v, const float* factor) { v[threadIdx.x] *= *factor; }
void scalarByAddress(float factor) {
  scaleBy<<<1, 32>>>(deviceFloats(), &factor); // expect: error wrong-memory-space
}

// A kernel's parameter is a reference.
__global__ void scaleByReference(float* v, const float& factor) { v[threadIdx.x] *= factor; }
void byReference() {
  float factor = 2;
  scaleByReference<<<1, 32>>>(deviceFloats(), factor); // expect: error wrong-memory-space
}

// A struct carries both copies, and the kernel uses the device's.
struct Mirror { float *host, *device; };
__global__ void usesDevice(Mirror m) { m.device[threadIdx.x] = 0; }
void mirrored() { usesDevice<<<1, 32>>>({new float[32], deviceFloats()}); } // quiet: wrong-memory-space

// A struct's member points to the host.
struct Span { int size; float* data; };
__global__ void usesSpan(Span s) { s.data[threadIdx.x] = 0; }
void spanOfHost() { usesSpan<<<1, 32>>>(Span{32, new float[32]}); } // expect: error wrong-memory-space

// A host array of device pointers.
__global__ void usesRows(float** rows) { rows[blockIdx.x][threadIdx.x] = 0; }
void rowsOnHost() {
  float* rows[2] = {deviceFloats(), deviceFloats()};
  usesRows<<<2, 32>>>(rows); // expect: error wrong-memory-space
}

// A lambda captures by reference.
template <class F> __global__ void apply(F f) { f(threadIdx.x); }
struct Scaler {
  float* data = deviceFloats();
  void throughThis() { apply<<<1, 32>>>([this] __device__(int i) { data[i] = 0; }); } // expect: error wrong-memory-space
};
void capturesThis() { Scaler().throughThis(); }

// The host reads a device result.
float readsDevice() {
  float* v = deviceFloats();
  twice<<<1, 32>>>(v);
  cudaDeviceSynchronize();
  return v[0]; // expect: error wrong-memory-space
}

// The host fills device memory in a loop.
void fillsDevice(int n) {
  int* v;
  cudaMalloc(&v, n * sizeof(int));
  for (int i = 0; i < n; ++i) v[i] = i; // expect: error wrong-memory-space
}

// The C library is given device memory.
void libraryCall() { memset(deviceFloats(), 0, kBytes); } // expect: error wrong-memory-space

// Addresses and sizes are not reads.
struct Totals { float sum, top; };
void addressesOnly(float* top) {
  Totals* totals;
  cudaMalloc(&totals, 4 * sizeof(*totals)); // quiet: wrong-memory-space
  cudaMemcpy(top, &totals[2].top, sizeof(totals->top), cudaMemcpyDeviceToHost); // quiet: wrong-memory-space
  printf("%p\n", (void*)totals);
}

// The direction contradicts the pointers.
void wrongDirection() {
  float host[32];
  cudaMemcpy(host, deviceFloats(), kBytes, cudaMemcpyHostToDevice); // expect: error wrong-memory-space
}

// The runtime works the direction out.
void defaultDirection() {
  float host[32];
  cudaMemcpy(host, deviceFloats(), kBytes, cudaMemcpyDefault); // quiet: wrong-memory-space
}

// cudaMemset on host memory.
void memsetOnHost() { cudaMemset(new float[32], 0, kBytes); } // expect: error wrong-memory-space

// One flag chooses both the allocator and the code that uses it.
void eitherSide(bool onGpu) {
  float* v = onGpu ? deviceFloats() : new float[32];
  if (onGpu) twice<<<1, 32>>>(v); // quiet: wrong-memory-space
  else v[0] = 0; // quiet: wrong-memory-space
}

// An unseen function may replace the pointer.
void moveToDevice(float** v);
void replaced() {
  float* v = new float[32];
  moveToDevice(&v);
  twice<<<1, 32>>>(v); // quiet: wrong-memory-space
}

// The pointer's own address is the target.
void addressOfPointer(const float* host) {
  float* v = deviceFloats();
  cudaMemcpy(&v, host, kBytes, cudaMemcpyHostToDevice); // expect: error wrong-memory-space
}

// The host's name for a __device__ array is not its address.
__device__ float deviceTable[32];
void bySymbol() { twice<<<1, 32>>>(deviceTable); } // expect: error wrong-memory-space

// An allocation is stored into a struct that lives on the device.
struct Node { float* values; };
void memberOnDevice() {
  Node* node;
  cudaMalloc(&node, sizeof(Node));
  cudaMalloc(&node->values, kBytes); // expect: error wrong-memory-space
}
