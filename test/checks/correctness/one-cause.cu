// One cause gives one finding: any other in this file fails the test.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <cassert>

__global__ void minimumInLockstep(const int* in, int* out) {
  __shared__ volatile int best[64];
  const int t = threadIdx.x;
  best[t] = in[t];
  __syncthreads();
  if (t < 32) {
    best[t] = min(best[t], best[t + 32]);
    best[t] = min(best[t], best[t + 16]); // expect: error data-race "lock step"
    best[t] = min(best[t], best[t + 8]);
    best[t] = min(best[t], best[t + 4]);
    best[t] = min(best[t], best[t + 2]);
    best[t] = min(best[t], best[t + 1]);
  }
  if (t == 0) *out = best[0];
}

__global__ void minimumInOrder(const int* in, int* out) {
  __shared__ int best[64];
  const int t = threadIdx.x;
  best[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int distance = 32; distance > 0; distance /= 2) {
    const int lower = min(best[t], best[t + distance]); // quiet: data-race
    __syncwarp();
    best[t] = lower; // quiet: data-race
    __syncwarp();
  }
  if (t == 0) *out = best[0];
}

// Two arrays that each lack a barrier are two causes.
__global__ void twoMissingBarriers(const int* in, int* out) {
  __shared__ int keys[64], values[64];
  const int t = threadIdx.x;
  keys[t] = in[t];
  const int key = keys[63 - t]; // expect: error data-race
  __syncthreads();
  values[t] = key;
  out[t] = values[63 - t]; // expect: error data-race
}

void reduce(const int* in, int* out) {
  minimumInLockstep<<<1, 64>>>(in, out);
  minimumInOrder<<<1, 64>>>(in, out);
  twoMissingBarriers<<<1, 64>>>(in, out);
}

__global__ void pairwiseDistances(const float* a, const float* b, float* out, int rows, int columns, int depth) {
  __shared__ float left[16][16], right[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < depth; first += 16) {
    left[threadIdx.y][threadIdx.x] = a[row * depth + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * columns + column]; // expect: warning missing-bounds-check
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += fabsf(left[threadIdx.y][k] - right[k][threadIdx.x]);
    __syncthreads();
  }
  out[row * columns + column] = sum;
}

__global__ void pairwiseDistancesOfWholeTiles(const float* a, const float* b, float* out, int rows, int columns, int depth) {
  assert(rows % 16 == 0 && columns % 16 == 0 && depth % 16 == 0);
  __shared__ float left[16][16], right[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < depth; first += 16) {
    left[threadIdx.y][threadIdx.x] = a[row * depth + first + threadIdx.x]; // quiet: missing-bounds-check, out-of-bounds
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * columns + column]; // quiet: missing-bounds-check, out-of-bounds
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += fabsf(left[threadIdx.y][k] - right[k][threadIdx.x]);
    __syncthreads();
  }
  out[row * columns + column] = sum; // quiet: missing-bounds-check, out-of-bounds
}

void compare(int rows, int columns, int depth) {
  float *a, *b, *out;
  cudaMalloc(&a, rows * depth * sizeof(float));
  cudaMalloc(&b, depth * columns * sizeof(float));
  cudaMalloc(&out, rows * columns * sizeof(float));
  const dim3 grid((columns + 15) / 16, (rows + 15) / 16), block(16, 16);
  pairwiseDistances<<<grid, block>>>(a, b, out, rows, columns, depth);
  pairwiseDistancesOfWholeTiles<<<grid, block>>>(a, b, out, rows, columns, depth);
}

__global__ void quarters(const float* in, float* out) {
  __shared__ float tile[256];
  const int t = threadIdx.x;
  tile[t] = in[t];
  __syncthreads();
  out[t] = tile[t + 64]; // expect: error uninitialized-shared
  out[t + 64] = tile[t + 128];
  out[t + 128] = tile[t + 192];
}

__global__ void scatter(const int* keys, const float* in, float* totals, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (i % 2 == 0)
    totals[keys[i]] += in[i];
  else
    totals[keys[i]] -= in[i]; // expect: warning data-race
}

void spread(const int* keys, const float* in, float* out, int n) {
  quarters<<<1, 64>>>(in, out);
  scatter<<<(n + 127) / 128, 128>>>(keys, in, out, n);
}
