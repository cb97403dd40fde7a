#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__constant__ float weights[1024];
__constant__ unsigned char substitution[256];
__constant__ int grid[16][16];
struct Light { float x, y, z, power; };
namespace scene {
static __constant__ Light lights[64];
}
__device__ const float inGlobal[32] = {1, 2, 3};

// By the lane.
__global__ void byLane(float* v) {
  v[INDEX] *= weights[threadIdx.x % 32]; // expect: warning constant-serialization "32 addresses per request"
}

// By data, with no launch.
__global__ void substitute(unsigned char* text, int n) {
  if (INDEX < n) text[INDEX] = substitution[text[INDEX]]; // expect: warning constant-serialization
}

// Two axes.
__global__ void byCell(int* v) {
  v[INDEX * 16 + threadIdx.y] = grid[threadIdx.y][threadIdx.x]; // expect: warning constant-serialization
}

// A variable template.
template <typename T>
__constant__ T series[32];
template <typename T>
__global__ void byTerm(T* v) {
  T sum = 0;
  for (int k = 0; k < 32; k += 8) sum += series<T>[k + (threadIdx.x & 7)]; // expect: warning constant-serialization "8 addresses"
  v[INDEX] = sum;
}

// A helper is handed the table.
__device__ float dot(const float* table, int first) {
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += table[first + k]; // expect: warning constant-serialization
  return sum;
}
__global__ void sliding(float* v) { v[INDEX] = dot(weights, threadIdx.x); }

// By the block, the warp and a parameter.
__global__ void uniform(float* v, int which) {
  v[INDEX] *= weights[blockIdx.x % 1024] + weights[threadIdx.x / 32] + weights[which];
}

// All lanes walk in step.
__global__ void shade(float* v) {
  float sum = 0;
  for (const Light& light : scene::lights) sum += light.power / (v[INDEX] - light.x);
  v[INDEX] = sum;
}

// By a row that a whole warp shares.
__global__ void byRow(float* v) {
  v[blockIdx.x * 256 + threadIdx.y * 32 + threadIdx.x] *= weights[threadIdx.y];
}

// By data that all lanes share.
__global__ void byBlockData(float* v, const int* kinds) { v[INDEX] *= weights[kinds[blockIdx.x]]; }

// A table in global memory.
__global__ void byLaneInGlobal(float* v) { v[INDEX] *= inGlobal[threadIdx.x % 32]; }

// One copy to shared memory, then much use.
__global__ void staged(float* v, int n) {
  __shared__ float copy[256];
  copy[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  for (int k = 0; k < n; ++k) v[INDEX + (size_t)k * gridDim.x * 256] *= copy[(threadIdx.x + k) % 256];
}

void launch(float* v, int* cells, int n, int which) {
  byLane<<<n, 256>>>(v);
  byCell<<<n, dim3(16, 16)>>>(cells);
  byTerm<<<n, 256>>>(v);
  sliding<<<n, 256>>>(v);
  uniform<<<n, 256>>>(v, which);
  shade<<<n, 256>>>(v);
  byRow<<<n, dim3(32, 8)>>>(v);
  byBlockData<<<n, 256>>>(v, cells);
  byLaneInGlobal<<<n, 256>>>(v);
  staged<<<256, 256>>>(v, n);
}
