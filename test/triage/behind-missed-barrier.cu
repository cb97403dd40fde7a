// One fault instead of two: the lower half runs ahead only because it misses the barrier.
__global__ void mirror(const float* in, float* out) {
  __shared__ float row[128];
  const int t = threadIdx.x;
  row[t] = in[t];
  if (t >= 64) __syncthreads();
  out[t] = row[127 - t];
  __syncthreads();
  out[128 + t] = row[t];
}

void flip(const float* in, float* out) { mirror<<<1, 128>>>(in, out); }
