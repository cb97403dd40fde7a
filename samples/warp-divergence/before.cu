// Runs one recurrence on the even elements and another on the odd ones.
__device__ float decay(float v) {
  for (int step = 0; step < 256; step++)
    v = v * 0.99f + 0.005f;
  return v;
}

__device__ float grow(float v) {
  for (int step = 0; step < 256; step++)
    v = v * 1.001f + 0.002f;
  return v;
}

__global__ void evolve(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (i % 2 == 0)
    out[i] = decay(in[i]);
  else
    out[i] = grow(in[i]);
}

void launch(const float* in, float* out, int n) {
  evolve<<<(n + 255) / 256, 256>>>(in, out, n);
}
