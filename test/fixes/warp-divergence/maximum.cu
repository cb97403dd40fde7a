__global__ void sum(const float* in, float* out) {
  __shared__ float part[256];
  unsigned tid = threadIdx.x;
  part[tid] = in[blockIdx.x * 256 + tid];
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if ((tid % (2 * s)) == 0 && tid + s < blockDim.x) {
      part[tid] = fmaxf(part[tid], part[tid + s]);
    }
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = part[0];
}

void launch(const float* in, float* out) { sum<<<65536, 256>>>(in, out); }
