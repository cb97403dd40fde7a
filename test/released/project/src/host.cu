void upload(const float* host, int n) {
  float* device;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemcpy(device, host, n, cudaMemcpyHostToDevice);
}

__global__ void paint(float* image) { image[threadIdx.y * 64 + threadIdx.x] = 1.0f; }

void runPaint(float* image) { paint<<<1, dim3(64, 64)>>>(image); }

__global__ void answer(int* out) { *out = 42; }

int ask() {
  int* result;
  cudaMallocManaged(&result, sizeof(int));
  answer<<<1, 1>>>(result);
  return *result;
}

__global__ void wipe(float* v) { v[threadIdx.x] = 0.0f; }

void runWipe() {
  float host[256];
  wipe<<<1, 256>>>(host);
}
