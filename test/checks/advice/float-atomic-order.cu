#include <cuda_fp16.h>

template <typename T>
__device__ void addTo(T* total, T x) { atomicAdd(total, x); } // expect: advice float-atomic-order

// Sums of each width and scope.
__global__ void sums(float* f, double* d, __half* h, float x) {
  __shared__ float own;
  atomicAdd(&own, x);           // expect: advice float-atomic-order
  atomicAdd(d, 1.0 / x);        // expect: advice float-atomic-order
  atomicAdd(h, __float2half(x)); // expect: advice float-atomic-order
  atomicAdd_system(f + 1, x);   // expect: advice float-atomic-order
  addTo(f, x);
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(f + 2), "f"(x)); // expect: advice float-atomic-order
}

// The order of these does not show.
__global__ void exact(int* i, unsigned long long* fixed, float* f, float x) {
  addTo(i, 1);
  atomicAdd(fixed, (unsigned long long)(x * 65536));
  atomicMax(i + 1, __float_as_int(x));
  atomicExch(f, 1.0f);
}
