__global__ void mark(float* partial) { partial[blockIdx.x] = 1.0f; }

__global__ void clearPartials(float* partial, size_t count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) partial[i] = 0.0f; // quiet: index-overflow
}

void twoPasses(float* partial, size_t blocks) {
  mark<<<blocks, 1>>>(partial);
  clearPartials<<<1, 256>>>(partial, blocks);
}

__global__ void gather(float* out, long long window, long long columns) {
  const long long i = blockIdx.x * blockDim.x + threadIdx.x; // quiet: index-overflow
  if (i < window) out[(blockIdx.z * columns + blockIdx.y) * window + i] = 0.0f;
}

void patches(float* out, long long channels, long long high, long long wide, long long columns, long long rows) {
  const long long window = channels * high * wide;
  gather<<<dim3((window + 255) / 256, columns, rows), 256>>>(out, window, columns);
}

__global__ void clearAll(float* out, long long count) {
  const long long i = blockIdx.x * blockDim.x + threadIdx.x; // expect: warning index-overflow
  if (i < count) out[i] = 0.0f;
}

void volume(float* out, long long deep, long long high, long long wide) {
  clearAll<<<(deep * high * wide + 255) / 256, 256>>>(out, deep * high * wide);
}
