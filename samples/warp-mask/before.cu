// Finds the least of every 32 values.
__global__ void minima(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float least = in[i];
  for (int offset = 16; offset > 0; offset /= 2)
    least = fminf(least, __shfl_down_sync(0xffffffff, least, offset));
  if (i % 32 == 0) out[i / 32] = least;
}

void launch(const float* in, float* out, int n) {
  minima<<<(n + 255) / 256, 256>>>(in, out, n);
}
