#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float grow(float x) {
  for (int k = 0; k < 50; ++k) x = x * x + 0.1f;
  return x;
}
__device__ float shrink(float x) {
  for (int k = 0; k < 50; ++k) x = sqrtf(x) - 0.1f;
  return x;
}

// Odd and even lanes call different helpers.
__global__ void byParity(float* v) {
  if (threadIdx.x & 1) v[INDEX] = grow(v[INDEX]); // expect: warning warp-divergence "splits 100% of the warps"
  else v[INDEX] = shrink(v[INDEX]);
}

// A conditional expression on a named condition.
__global__ void byHalf(float* v) {
  const bool isLow = threadIdx.x % 32 < 16;
  v[INDEX] = isLow ? grow(v[INDEX]) : shrink(v[INDEX]); // expect: warning warp-divergence
}

// Arms of library calls, with no loop and no launch.
__global__ void byCalls(float* v, int n) {
  int i = INDEX;
  if (i >= n) return;
  if (i % 2 == 0) v[i] = sinf(v[i]) * expf(v[i]) + logf(v[i]); // expect: warning warp-divergence
  else v[i] = cosf(v[i]) * tanhf(v[i]) + powf(v[i], 1.5f);
}

// A chequerboard leaves every other lane idle.
__global__ void chequered(float* v, int width) {
  int x = INDEX, y = blockIdx.y;
  if ((x + y) % 2 != 0) return; // expect: warning warp-divergence
  v[y * width + x] = grow(v[y * width + x]);
}

// The modulo reduction, in a template with cooperative groups.
template <typename T>
__device__ void foldByRemainder(cg::thread_block block, T* s) {
  for (unsigned step = 1; step < block.size(); step <<= 1) {
    block.sync();
    if (block.thread_rank() % (step << 1) == 0) // expect: warning warp-divergence "if (tid < s)"
      s[block.thread_rank()] += s[block.thread_rank() + step];
  }
}
__global__ void sumByRemainder(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[INDEX];
  foldByRemainder(cg::this_thread_block(), s);
}

// The same with a mask, in global memory.
__global__ void sumByMask(float* v) {
  for (int step = 1; step < blockDim.x; step *= 2) {
    if ((threadIdx.x & (2 * step - 1)) == 0) v[INDEX] += v[INDEX + step]; // expect: warning warp-divergence
    __syncthreads();
  }
}

// Whole warps, or whole blocks, take each side.
__global__ void byWarp(float* v) {
  if (threadIdx.x / warpSize % 2) v[INDEX] = grow(v[INDEX]);
  else v[INDEX] = blockIdx.x % 2 ? shrink(v[INDEX]) : grow(-v[INDEX]);
}

// Tiny arms.
__global__ void alternate(float* v) {
  if (threadIdx.x % 2) v[INDEX] += 1;
  else v[INDEX] *= 2;
}

// One warp of each block is split.
__global__ void atThreshold(float* v) { v[INDEX] = threadIdx.x < 100 ? grow(v[INDEX]) : shrink(v[INDEX]); }

// Edges of the data.
__global__ void interior(float* v, int n) {
  if (INDEX > 0 && INDEX < n - 1) v[INDEX] = grow(v[INDEX]);
  else if (INDEX < n) v[INDEX] = shrink(v[INDEX]);
}

// The leader of each warp.
__global__ void leaders(float* v) {
  if (threadIdx.x % 32 == 0) v[INDEX] = grow(v[INDEX]);
}

// Data decides.
__global__ void bySign(float* v) { v[INDEX] = v[INDEX] < 0 ? grow(v[INDEX]) : shrink(v[INDEX]); }

// A packed reduction.
__global__ void sumPacked(float* v) {
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) v[INDEX] += v[INDEX + step];
    __syncthreads();
  }
}

// The steps of a bitonic sort are tiny.
__global__ void bitonic(float* v) {
  __shared__ float s[256];
  s[threadIdx.x] = v[INDEX];
  for (unsigned step = 128; step > 0; step /= 2) {
    __syncthreads();
    if ((threadIdx.x & step) == 0) s[threadIdx.x] = fminf(s[threadIdx.x], s[threadIdx.x ^ step]);
  }
}

// Leaders of warps store in each turn of a loop.
__global__ void leadersInLoop(float* v, int rows) {
  for (int row = 0; row < rows; ++row) {
    if (threadIdx.x % warpSize == 0) v[row * 8 + threadIdx.x / 32] += 1;
    __syncthreads();
  }
}

void launch(float* v, int n) {
  byParity<<<n, 256>>>(v);
  byHalf<<<n, 256>>>(v);
  chequered<<<dim3(4, 1024), 256>>>(v, 1024);
  sumByRemainder<<<n, 256, 256 * sizeof(float)>>>(v);
  sumByMask<<<n, 256>>>(v);
  byWarp<<<n, 256>>>(v);
  alternate<<<n, 256>>>(v);
  atThreshold<<<n, 256>>>(v);
  interior<<<(n + 255) / 256, 256>>>(v, n);
  leaders<<<n, 256>>>(v);
  bySign<<<n, 256>>>(v);
  sumPacked<<<n, 256>>>(v);
  bitonic<<<n, 256>>>(v);
  leadersInLoop<<<1, 256>>>(v, n);
}
