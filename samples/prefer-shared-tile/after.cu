// Applies a filter of 32 taps. The input is 31 samples longer than the output.
constexpr int TAPS = 32;
__constant__ float table[TAPS];

__global__ void filter(const float* in, float* out, int n) {
  __shared__ float tile[256 + TAPS - 1];
  int first = blockIdx.x * 256;
  for (int j = threadIdx.x; j < 256 + TAPS - 1; j += 256)
    tile[j] = first + j < n + TAPS - 1 ? in[first + j] : 0;
  __syncthreads();

  int i = first + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < TAPS; k++)
    sum += table[k] * tile[threadIdx.x + k];
  out[i] = sum;
}

void launch(const float* in, const float* taps, float* out, int n) {
  cudaMemcpyToSymbolAsync(table, taps, sizeof(table), 0, cudaMemcpyDeviceToDevice);
  filter<<<(n + 255) / 256, 256>>>(in, out, n);
}
