// Host code means what it means without __CUDA_ARCH__.
#ifdef __CUDA_ARCH__
#define IS_DEVICE 1
#else
#define IS_DEVICE 0
#endif
#define WIDTH (IS_DEVICE ? 0 : 128)

__host__ __device__ inline int tooMany() {
#if __CUDA_ARCH__ >= 600
  return 32;
#else
  return 2048;
#endif
}

template <class T>
__global__ void clear(T* v) { // status: partial
  v[threadIdx.x] = __CUDA_ARCH__;
}

void byMacro(float* v) { clear<<<1, WIDTH>>>(v); }        // quiet: invalid-launch
void byFunction(float* v) { clear<<<1, tooMany()>>>(v); } // expect: error invalid-launch "2048 threads"

void byBranch(float* v) {
#ifndef __CUDA_ARCH__
  clear<<<1, 4096>>>(v); // expect: error invalid-launch "4096 threads"
#else
  clear<<<0, 1>>>(v); // quiet: invalid-launch
#endif
}
