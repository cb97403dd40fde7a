// args: --select correctness

__global__ void lastOfRow(const int* starts, const float* items, float* last, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int first = starts[row], end = starts[row + 1];
  last[row] = items[end - 1] + first; // expect: warning out-of-bounds "if that is empty"
}

__global__ void lastOfFilledRow(const int* starts, const float* items, float* last, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int first = starts[row], end = starts[row + 1];
  if (first < end) last[row] = items[end - 1]; // quiet: out-of-bounds
}

__global__ void decodeHex(const unsigned char* text, const int* digits, int* bytes, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bytes[i] = digits[text[2 * i]] * 16 + digits[text[2 * i + 1]]; // quiet: out-of-bounds
}

// The inner test says that the last tile may be partial, which the staging overlooks.
__global__ void nearest(const float* centres, float point, float* best, int count) {
  __shared__ float tile[128];
  float least = 1e30f;
  for (int start = 0; start < count; start += 128) {
    tile[threadIdx.x] = centres[start + threadIdx.x]; // expect: warning missing-bounds-check
    __syncthreads();
    for (int c = 0; c < 128; ++c)
      if (start + c < count) least = fminf(least, fabsf(tile[c] - point));
    __syncthreads();
  }
  best[threadIdx.x] = least;
}

__global__ void nearestGuarded(const float* centres, float point, float* best, int count) {
  __shared__ float tile[128];
  float least = 1e30f;
  for (int start = 0; start < count; start += 128) {
    if (start + threadIdx.x < count)
      tile[threadIdx.x] = centres[start + threadIdx.x]; // quiet: missing-bounds-check, out-of-bounds
    __syncthreads();
    for (int c = 0; c < 128; ++c)
      if (start + c < count) least = fminf(least, fabsf(tile[c] - point));
    __syncthreads();
  }
  best[threadIdx.x] = least;
}

// A grid of `(n + 256) / 256` is made for n + 1 items.
__global__ void fillFences(int* fences, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) fences[i] = i; // quiet: out-of-bounds
}

void run(int* starts, const float* items, float* out, float point, int n) {
  lastOfRow<<<(n + 127) / 128, 128>>>(starts, items, out, n);
  lastOfFilledRow<<<(n + 127) / 128, 128>>>(starts, items, out, n);
  nearest<<<1, 128>>>(items, point, out, n);
  nearestGuarded<<<1, 128>>>(items, point, out, n);
  fillFences<<<(n + 256) / 256, 256>>>(starts, n);
}
