"""Small CUDA programs for the tests to lint."""

CLEAN = """\
__global__ void scale(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= 2.0f;
}

void run(float* data, int n) { scale<<<(n + 255) / 256, 256>>>(data, n); }
"""

# Has one data-race, on RACE_LINE.
RACY = """\
__global__ void add(float* y, const float* x) {
  for (int i = 0; i < 1024; ++i)
    y[i] = x[i] + y[i];
}

void run(float* y, const float* x) { add<<<1, 256>>>(y, x); }
"""
RACE_LINE = 3

BROKEN = """\
__global__ void broken(float* data) { data[threadIdx.x] = undeclared(data); }
"""

UNLAUNCHED = """\
__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0.0f;
}
"""
