// Functions and signatures that some toolkits from CUDA 8 to 13 have and others lack.
#pragma once

#define __CUDALINT_SPARE                                                                                     \
  template <int = 0>                                                                                         \
  inline cudaError_t

__CUDALINT_SPARE cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
__CUDALINT_SPARE cudaThreadExit() { return cudaDeviceReset(); }
__CUDALINT_SPARE cudaThreadSetLimit(cudaLimit, size_t);
__CUDALINT_SPARE cudaThreadGetLimit(size_t*, cudaLimit);
__CUDALINT_SPARE cudaThreadSetCacheConfig(cudaFuncCache);
__CUDALINT_SPARE cudaThreadGetCacheConfig(cudaFuncCache*);
__CUDALINT_SPARE __device__ cudaDeviceSynchronize() { return cudaSuccess; }

#if CUDART_VERSION >= 13000
__CUDALINT_SPARE cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int __device);
__CUDALINT_SPARE cudaMemPrefetchAsync(const void*, size_t, int __device, cudaStream_t = 0);
__CUDALINT_SPARE cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*,
                                          cudaGraph_t*, const cudaGraphNode_t**, size_t*);
__CUDALINT_SPARE cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*,
                                          size_t);
#else
__CUDALINT_SPARE cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
__CUDALINT_SPARE cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned __flags,
                                      cudaStream_t = 0);

struct alignas(16) double4_16a {
  double x, y, z, w;
};
struct alignas(32) double4_32a {
  double x, y, z, w;
};
#endif

#undef __CUDALINT_SPARE

// CUDA 12 dropped the spellings without underscores.
template <int = 0>
__device__ inline void syncthreads() {
  __syncthreads();
}
