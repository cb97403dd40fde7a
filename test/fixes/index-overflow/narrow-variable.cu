__global__ void clear(float* v, size_t n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0.0f;
}

void launch(float* v, size_t n) { clear<<<(n + 255) / 256, 256>>>(v, n); }
