__global__ void rowPerWarp(float* out) {
  const int row = blockIdx.x * 4 + threadIdx.x / 32;
  if (threadIdx.x % 32 == 0) out[row] = 0.0f; // quiet: missing-bounds-check
}

void heads(float* out, int count, int width) { rowPerWarp<<<(count * width + 3) / 4, 128>>>(out); }

__global__ void pixelPerThread(float* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0.0f; // expect: warning missing-bounds-check
}

void image(float* out, int high, int wide) { pixelPerThread<<<(high * wide + 255) / 256, 256>>>(out); }
