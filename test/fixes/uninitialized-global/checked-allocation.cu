#define CHECK(call) do { if ((call) != cudaSuccess) return nullptr; } while (0)

__global__ void count(const int* keys, int* bins) { atomicAdd(&bins[keys[threadIdx.x] & 15], 1); }

int* histogram(const int* keys) {
  int* bins;
  CHECK(cudaMalloc((void**)&bins, 16 * sizeof(int)));
  count<<<1, 256>>>(keys, bins);
  return bins;
}
