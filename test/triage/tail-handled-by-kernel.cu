// The first block also takes what the whole blocks leave over.
__global__ void brighten(float* x, int n) {
  x[blockIdx.x * blockDim.x + threadIdx.x] += 1;
  const int rest = n / 256 * 256 + threadIdx.x;
  if (blockIdx.x == 0 && rest < n) x[rest] += 1;
}

void run(float* x, int n) { brighten<<<n / 256, 256>>>(x, n); }
