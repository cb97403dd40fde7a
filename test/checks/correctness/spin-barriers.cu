// A barrier made of a global counter opens although only some blocks of a large grid are run.
// args: --select correctness

__device__ void meet(unsigned* arrived) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (*static_cast<volatile unsigned*>(arrived) != gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void shareSums(const float* in, float* sums, float* out, unsigned* arrived) {
  if (threadIdx.x == 0) sums[blockIdx.x] = in[blockIdx.x];
  meet(arrived);
  out[blockIdx.x * 64 + threadIdx.x] = sums[threadIdx.x]; // quiet: data-race
}

__global__ void raceAfterMeeting(const float* in, float* out, unsigned* arrived) {
  __shared__ float staged[64];
  meet(arrived);
  staged[threadIdx.x] = in[threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = staged[63 - threadIdx.x]; // expect: error data-race
}

__global__ void pollIntoLocal(int* arrived, float* out) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    for (volatile int seen = -1; seen != gridDim.x;)
      asm volatile("ld.global.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(arrived));
  }
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = 0; // quiet: data-race
}

// Turns of the long loop are skipped, and what follows it is still checked.
__global__ void meetInEachTurn(float* sums, float* out, volatile int* arrived, int turns) {
  __shared__ float staged[64];
  for (int turn = 0; turn < turns; ++turn) {
    if (threadIdx.x == 0) {
      sums[turn % 2 * gridDim.x + blockIdx.x] = turn + blockIdx.x;
      __threadfence();
      atomicAdd(const_cast<int*>(arrived), 1);
      while (*arrived != (turn + 1) * gridDim.x) {}
    }
    __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] += sums[turn % 2 * gridDim.x + threadIdx.x]; // quiet: data-race
    __syncthreads();
  }
  staged[threadIdx.x] = threadIdx.x;
  out[blockIdx.x * 64 + threadIdx.x] += staged[63 - threadIdx.x]; // expect: error data-race
}

void poll(int* arrived, float* sums, float* out) {
  pollIntoLocal<<<5000, 64>>>(arrived, out);
  meetInEachTurn<<<5000, 64>>>(sums, out, arrived, 100000);
}

void run(const float* in, float* sums, float* out, unsigned* arrived) {
  shareSums<<<100, 64>>>(in, sums, out, arrived);
  raceAfterMeeting<<<100, 64>>>(in, out, arrived);
}

// A load that passes the L1 cache by polls as well as a volatile one.
__global__ void pollUncached(const float* in, float* sums, float* out, int* arrived) {
  if (threadIdx.x != 0) return;
  sums[blockIdx.x] = in[blockIdx.x];
  __threadfence();
  atomicAdd(arrived, 1); // quiet: data-race
  int seen;
  do asm volatile("ld.global.cg.b32 %0, [%1];" : "=r"(seen) : "l"(arrived));
  while (seen != gridDim.x);
  __threadfence();
  out[blockIdx.x] = sums[(blockIdx.x + 1) % gridDim.x]; // quiet: data-race
}

void pollAll(const float* in, float* sums, float* out, int* arrived) {
  pollUncached<<<5000, 32>>>(in, sums, out, arrived);
}
