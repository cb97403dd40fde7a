// The barrier is in a function of another file.
__device__ void waitForTeam();

__global__ void mirror(const float* in, float* out) {
  __shared__ float row[128];
  row[threadIdx.x] = in[threadIdx.x];
  waitForTeam();
  out[threadIdx.x] = row[127 - threadIdx.x];
}

void flip(const float* in, float* out) { mirror<<<1, 128>>>(in, out); }
