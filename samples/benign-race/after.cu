// Finds the largest value. Most threads see that theirs is not it, and spare the atomic.
#include <cuda/atomic>

__global__ void largest(const int* in, int* most, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  cuda::atomic_ref<int, cuda::thread_scope_device> best(*most);
  if (i < n && in[i] > best.load(cuda::memory_order_relaxed))
    best.fetch_max(in[i], cuda::memory_order_relaxed);
}

void launch(const int* in, int* most, int n) {
  cudaMemsetAsync(most, 0, sizeof(int));
  largest<<<(n + 255) / 256, 256>>>(in, most, n);
}
