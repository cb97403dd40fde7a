__global__ void used(float* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}

__global__ void spare(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // expect: warning missing-bounds-check

void launch(float* v, int n) {
  used<<<n / 256, 256>>>(v, n);
  used<<<(n + 255) / 256, 256>>>(v, n);
}
