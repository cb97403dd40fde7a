__global__ void sum(const int* in, int* out) {
  __shared__ int part[256];
  unsigned tid = threadIdx.x;
  part[tid] = in[blockIdx.x * 256 + tid];
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    int index = 2 * s * tid;
    if (index < blockDim.x) part[index] += part[index + s];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = part[0];
}

void launch(const int* in, int* out) { sum<<<65536, 256>>>(in, out); }
