// Takes 64 steps of a damped recurrence from each value.
__global__ void damp(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = in[i];
  for (int step = 0; step < 64; step++)
    v = v * 0.99 + 0.005;
  out[i] = v;
}

void launch(const float* in, float* out, int n) {
  damp<<<(n + 255) / 256, 256>>>(in, out, n);
}
