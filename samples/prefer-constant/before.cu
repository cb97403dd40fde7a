// Applies a filter of 32 taps. The input is 31 samples longer than the output.
constexpr int TAPS = 32;

__global__ void filter(const float* in, const float* taps, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < TAPS; k++)
    sum += taps[k] * in[i + k];
  out[i] = sum;
}

void launch(const float* in, const float* taps, float* out, int n) {
  filter<<<(n + 255) / 256, 256>>>(in, taps, out, n);
}
