// Scales interleaved samples of 64 channels, each by its channel's weight.
constexpr int CHANNELS = 64;
__device__ float table[CHANNELS];

__global__ void weigh(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * table[i % CHANNELS];
}

void launch(const float* in, const float* weights, float* out, int n) {
  cudaMemcpyToSymbolAsync(table, weights, sizeof(table), 0, cudaMemcpyDeviceToDevice);
  weigh<<<(n + 255) / 256, 256>>>(in, out, n);
}
