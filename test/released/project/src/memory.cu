__global__ void shift(const float* in, float* out) {
  __shared__ float tile[ROWS];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + 1];
}

void runShift(const float* in, float* out) { shift<<<1, ROWS>>>(in, out); }

__global__ void fold(const float* in, float* out) {
  __shared__ float part[256];
  if (threadIdx.x < 200) part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 128) out[threadIdx.x] = part[threadIdx.x] + part[threadIdx.x + 128];
}

void runFold(const float* in, float* out) { fold<<<1, 256>>>(in, out); }

__global__ void unguarded(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = n;
}

void runUnguarded() {
  float* v;
  cudaMalloc(&v, 1000 * sizeof(float));
  unguarded<<<4, 256>>>(v, 1000);
}

__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void runShort(float* v, int n) { scale<<<n / 256, 256>>>(v, n); }

__global__ void clearHuge(float* v, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0.0f;
}

void runHuge(float* v, size_t n) { clearHuge<<<(n + 255) / 256, 256>>>(v, n); }
