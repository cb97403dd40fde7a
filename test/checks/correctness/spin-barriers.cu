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

void run(const float* in, float* sums, float* out, unsigned* arrived) {
  shareSums<<<100, 64>>>(in, sums, out, arrived);
  raceAfterMeeting<<<100, 64>>>(in, out, arrived);
}
