// A block has a thread for every four channels, and a network's channels fill whole warps of those.
__global__ void sumChannels(const float* x, float* sums, int channels) {
  float sum = 0;
  for (int c = threadIdx.x; c < channels; c += blockDim.x)
    sum += x[blockIdx.x * channels + c];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&sums[blockIdx.x], sum);
}

void run(const float* x, float* sums, int channels) { sumChannels<<<8, channels / 4>>>(x, sums, channels); }
