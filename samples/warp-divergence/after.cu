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

// Each thread takes one element of each kind, so all lanes run the same code.
__global__ void evolve(const float* in, float* out, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) out[i] = decay(in[i]);
  if (i + 1 < n) out[i + 1] = grow(in[i + 1]);
}

void launch(const float* in, float* out, int n) {
  evolve<<<(n + 511) / 512, 256>>>(in, out, n);
}
