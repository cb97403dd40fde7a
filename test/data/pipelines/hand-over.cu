#include <cuda/atomic>

// Each block adds to what the one before it has left.
__global__ void handOver(float* sums, int* flags) {
  using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const int t = threadIdx.x, block = blockIdx.x;
  float sum = t;
  if (block > 0) {
    if (t == 0) {
      while (Flag(flags[block - 1]).load(cuda::memory_order_relaxed) == 0) {}
      __threadfence();
    }
    __syncthreads();
    sum += sums[(block - 1) * 128 + 127 - t];
  }
  sums[block * 128 + t] = sum;
  __syncthreads();
  if (t == 0) {
    __threadfence();
    Flag(flags[block]).store(1, cuda::memory_order_relaxed);
  }
}

void launch(float* sums, int* flags) { handOver<<<4, 128>>>(sums, flags); }
