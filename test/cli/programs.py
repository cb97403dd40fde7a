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

# Has one bank-conflict, on CONFLICT_LINE, with a safe fix.
CONFLICTED = """\
__global__ void transpose(float* out, const float* in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void turn(float* out, const float* in) { transpose<<<1, dim3(32, 32)>>>(out, in); }
"""
CONFLICT_LINE = 5

BROKEN = """\
__global__ void broken(float* data) { data[threadIdx.x] = undeclared(data); }
"""

UNLAUNCHED = """\
__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0.0f;
}
"""

# Keeps Clang busy for minutes.
ENDLESS = "constexpr int spin(int s) { for (int i = 0; i < 200000; ++i) s ^= i; return s; }\n" + "".join(
    f"static_assert(spin({i}) >= 0);\n" for i in range(5000)
)
