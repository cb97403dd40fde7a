// No caller has a filter of more than 32 taps.
__constant__ float kTaps[32];

__global__ void filter(const float* in, float* out, int taps) {
  float sum = 0;
  for (int k = 0; k < taps; ++k)
    sum += kTaps[k] * in[threadIdx.x + k];
  out[threadIdx.x] = sum;
}

void run(const float* in, float* out, int taps) { filter<<<1, 128>>>(in, out, taps); }
