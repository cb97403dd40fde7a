#include <stdlib.h>

__global__ void clear(float* v) { v[threadIdx.x] = 0; }
__global__ void clearIf(float* v, bool wanted) { if (wanted) v[threadIdx.x] = 0; }
constexpr auto kUp = cudaMemcpyHostToDevice;

void unassigned(const float* host) {
  float *a, *b, *c, *d;
  clear<<<1, 32>>>(a);           // expect: error invalid-argument "'a', which nothing has assigned"
  cudaMemcpy(b, host, 128, kUp); // expect: error invalid-argument
  cudaFree(c);                   // expect: error invalid-argument
  clearIf<<<1, 32>>>(d, false);  // quiet: invalid-argument
}

void provide(float**);
static void allocate(float*& p) { cudaMalloc(&p, 128); }
void assigned(bool wanted) {
  float *a, *b, *c, *d;
  if (wanted) cudaMalloc(&a, 128);
  provide(&b);
  allocate(c);
  [&] { cudaMalloc(&d, 128); }();
  if (wanted) clear<<<1, 32>>>(a); // quiet: invalid-argument
  clear<<<1, 32>>>(b);             // quiet: invalid-argument
  clear<<<1, 32>>>(c);             // quiet: invalid-argument
  clear<<<1, 32>>>(d);             // quiet: invalid-argument
}

void assignedInAnEarlierTurn() {
  float* v;
  for (int step = 0; step < 100; ++step) {
    if (step > 50) clear<<<1, 32>>>(v); // quiet: invalid-argument
    if (step == 10) cudaMalloc(&v, 128);
  }
}

// The helper allocates into its own copy of the pointer.
static void allocateCopy(float* p) { cudaMalloc(&p, 128); }
void byValue() {
  float* v;
  allocateCopy(v);
  clear<<<1, 32>>>(v); // expect: error invalid-argument
}

__constant__ float gain, taps[4];
__device__ float* pointer;
static void upload(const void* symbol, const float* host) { cudaMemcpyToSymbol(symbol, host, 4); } // quiet: invalid-argument
void symbols(float* host, float* device) {
  cudaMemcpyToSymbol(&gain, host, 4);                 // expect: error invalid-argument "not a symbol"
  cudaMemcpyFromSymbol(host, (char*)taps, 4);         // expect: error invalid-argument
  cudaMemcpyToSymbol(device, host, 4);                // expect: error invalid-argument
  cudaMemcpyToSymbol(gain, host, 4);                  // quiet: invalid-argument
  cudaMemcpyToSymbol(taps, host, 4);                  // quiet: invalid-argument
  cudaMemcpyToSymbol((const void*)&gain, host, 4);    // quiet: invalid-argument
  cudaMemcpyToSymbol(pointer, &device, sizeof device); // quiet: invalid-argument
  upload(taps, host);
}

void fills(float* v, float value) {
  cudaMemset(v, 1.0f, 128);       // expect: warning invalid-argument "floating-point"
  cudaMemset(v, value, 128);      // expect: warning invalid-argument
  cudaMemset(v, 1000, 128);       // expect: warning invalid-argument "only the lowest"
  cudaMemset(v, 0.0f, 128);       // quiet: invalid-argument
  cudaMemset(v, -1, 128);         // quiet: invalid-argument
  cudaMemset(v, 0xff, 128);       // quiet: invalid-argument
  cudaMemset(v, 0x7f7f7f7f, 128); // quiet: invalid-argument
}

void arrays(const float* host, const cudaChannelFormatDesc* format, float* v) {
  cudaArray_t array;
  cudaMallocArray(&array, format, 32, 2);
  cudaMemcpy(array, host, 256, kUp);                         // expect: error invalid-argument "cudaMemcpy2DToArray"
  cudaMemcpy2DToArray(array, 0, 0, host, 128, 128, 2, kUp);  // quiet: invalid-argument
  cudaMemcpy2D(v, 32, host, 128, 128, 2, kUp);               // expect: error invalid-argument "a pitch of 32"
  cudaFreeArray(array);                                      // quiet: invalid-argument
}

void releases() {
  float *device, *other, *pinned, *managed, *plain = (float*)malloc(4);
  cudaMalloc(&device, 128);
  cudaMalloc(&other, 128);
  cudaMallocHost(&pinned, 128);
  cudaMallocManaged(&managed, 128);
  cudaFree(plain);      // expect: error invalid-argument "host memory"
  cudaFree(pinned);     // expect: error invalid-argument "use cudaFreeHost"
  cudaFreeHost(device); // expect: error invalid-argument "use cudaFree"
  cudaFree(other + 1);  // expect: error invalid-argument "a pointer into"
  cudaFree(managed);    // quiet: invalid-argument
  cudaFree(nullptr);    // quiet: invalid-argument
}
