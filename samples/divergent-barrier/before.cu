// Scales interleaved samples of 64 channels, each by its channel's weight.
constexpr int CHANNELS = 64;

__global__ void weigh(const float* in, const float* weights, float* out, int n) {
  __shared__ float cached[CHANNELS];
  if (threadIdx.x < CHANNELS) {
    cached[threadIdx.x] = weights[threadIdx.x];
    __syncthreads();
  }
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * cached[i % CHANNELS];
}

void launch(const float* in, const float* weights, float* out, int n) {
  weigh<<<(n + 255) / 256, 256>>>(in, weights, out, n);
}
