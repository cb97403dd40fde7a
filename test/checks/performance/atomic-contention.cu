#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// A field of one struct.
struct Statistics { int lowest, highest; unsigned long long sum; };
__global__ void highest(const int* v, Statistics* statistics, int n) {
  if (INDEX < n) atomicMax(&statistics->highest, v[INDEX]); // expect: warning atomic-contention
}

// A global variable, with no launch.
__device__ unsigned visits;
__global__ void visit(int n) {
  if (INDEX < n) atomicInc(&visits, ~0u); // expect: warning atomic-contention
}

// In every turn of a grid-stride loop, through a template.
template <typename T>
__device__ void accumulate(T& total, T x) { atomicAdd(&total, x); }
__global__ void dot(const double* a, const double* b, double* out, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
    accumulate(out[0], a[i] * b[i]); // expect: warning atomic-contention
}

// Once for each thread, after its own loop.
__global__ void ownSums(const float* v, float* out, int n) {
  float sum = 0;
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) sum += v[i];
  atomicAdd(out, sum); // expect: warning atomic-contention "262144 threads per address"
}

// One address for each block.
__global__ void rowSums(const float* v, float* sums) {
  atomicAdd(sums + blockIdx.x, v[INDEX]); // expect: warning atomic-contention
}

// A shared total.
__global__ void sharedSum(const float* v, float* sums) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, v[INDEX]); // expect: warning atomic-contention "'sum'"
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// One for each warp.
__global__ void warpSums(const float* v, float* out) {
  float x = v[INDEX];
  for (int d = 16; d > 0; d >>= 1) x += __shfl_xor_sync(~0u, x, d);
  if ((threadIdx.x & 31) == 0) atomicAdd(out, x);
}

// One for each block.
__global__ void blockCounts(const float* v, int* out) {
  int count = __syncthreads_count(v[INDEX] > 0);
  if (!threadIdx.x) atomicAdd(out, count);
}

// A ticket.
__global__ void append(const float* v, float* out, int* size) { out[atomicAdd(size, 1)] = v[INDEX]; }

// Bins that data picks.
__global__ void histogram(const unsigned char* v, int* bins) { atomicAdd(&bins[v[INDEX]], 1); }

// A bin that a real value picks.
__global__ void realHistogram(const float* v, int* bins) {
  atomicAdd(bins + min(63, int(v[INDEX] / 1000)), 1);
}

// Each lane has its own address.
__global__ void columnSums(const float* v, float* sums) { atomicAdd(&sums[threadIdx.x], v[INDEX]); }

// A rare event.
__global__ void countFaults(const float* v, int* faults) {
  if (isnan(v[INDEX])) atomicAdd(faults, 1);
}

// The last step, in one block.
__global__ void finish(const float* v, float* out) { atomicAdd(out, v[threadIdx.x]); }

void launch(float* v, float* out, double* d, double* total, int* i, unsigned char* bytes,
            Statistics* statistics, int n) {
  highest<<<(n + 255) / 256, 256>>>(i, statistics, n);
  dot<<<1024, 256>>>(d, d, total, n);
  ownSums<<<1024, 256>>>(v, out, n);
  rowSums<<<n, 256>>>(v, out);
  sharedSum<<<n, 256>>>(v, out);
  warpSums<<<n, 256>>>(v, out);
  blockCounts<<<n, 256>>>(v, i);
  append<<<n, 256>>>(v, out, i);
  histogram<<<n, 256>>>(bytes, i);
  realHistogram<<<n, 256>>>(v, i);
  columnSums<<<n, 256>>>(v, out);
  countFaults<<<n, 256>>>(v, i);
  finish<<<1, 64>>>(v, out);
}
