// Threads may meet at `barrier.sync` from different places; at `bar.sync` and its `.aligned` spelling they may not.

__global__ void unaligned(float* v) {
  if (threadIdx.x < 32) {
    v[threadIdx.x] = 1;
    asm volatile("barrier.sync 0;" ::: "memory"); // quiet: divergent-barrier
  } else {
    asm volatile("barrier.sync 0;" ::: "memory"); // quiet: divergent-barrier
    v[threadIdx.x] = v[threadIdx.x - 32];
  }
}

__global__ void aligned(float* v) {
  if (threadIdx.x < 32) {
    v[threadIdx.x] = 1;
    asm volatile("barrier.sync.aligned 0;" ::: "memory");
  } else {
    asm volatile("bar.sync 0;" ::: "memory"); // expect: error divergent-barrier
    v[threadIdx.x] = v[threadIdx.x - 32];
  }
}

void run(float* v) {
  unaligned<<<1, 64>>>(v);
  aligned<<<1, 64>>>(v);
}
