#include <cuda/barrier>

using Barrier = cuda::barrier<cuda::thread_scope_block>;

// The library asks whether a barrier is in shared memory, and either of these is.
__global__ void sum(const float* in, float* out, int tiles) {
  __shared__ Barrier first, second;
  __shared__ float stages[2][64];
  if (threadIdx.x == 0) {
    init(&first, 64);
    init(&second, 64);
  }
  __syncthreads();
  Barrier *front = &first, *back = &second;
  float total = 0;
  cuda::memcpy_async(&stages[0][threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), *front);
  for (int tile = 1; tile < tiles; ++tile) {
    cuda::memcpy_async(&stages[tile % 2][threadIdx.x], &in[tile * 64 + threadIdx.x], cuda::aligned_size_t<4>(4), *back);
    front->arrive_and_wait();
    total += stages[1 - tile % 2][63 - threadIdx.x]; // quiet: data-race
    Barrier* done = front;
    front = back;
    back = done;
    __syncthreads();
  }
  front->arrive_and_wait();
  out[threadIdx.x] = total;
}

void run(const float* in, float* out) { sum<<<1, 64>>>(in, out, 6); }
