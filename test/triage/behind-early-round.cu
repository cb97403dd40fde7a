// One fault instead of two: the halves race only because the barrier lets each go alone.
__global__ void mirror(const float* in, float* out) {
  __shared__ float row[128];
  const int t = threadIdx.x;
  row[t] = in[t];
  asm volatile("bar.sync 1, 64;" ::: "memory");
  out[t] = row[127 - t];
}

void flip(const float* in, float* out) { mirror<<<1, 128>>>(in, out); }
