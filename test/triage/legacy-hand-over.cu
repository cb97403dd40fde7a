// Only the writer fences. The reader's volatile loads stay in order, and pass the cache.
__global__ void handOver(volatile int* data, volatile int* isReady, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;
    __threadfence();
    *isReady = 1;
  } else {
    while (*isReady == 0) {}
    *out = *data;
  }
}

void launch(int* data, int* isReady, int* out) { handOver<<<2, 1>>>(data, isReady, out); }
