// One fault instead of two: the barrier is missing, so the first warp reads what the last has yet to write.
__global__ void mirror(const float* in, float* out) {
  __shared__ float row[128];
  row[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = row[127 - threadIdx.x];
}

void flip(const float* in, float* out) { mirror<<<1, 128>>>(in, out); }
