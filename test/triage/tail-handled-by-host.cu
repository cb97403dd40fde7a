// Whole blocks take the fast kernel, and one more launch takes the rest.
__global__ void squareWhole(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__global__ void squareRest(float* x, int count) {
  if (threadIdx.x < count) x[threadIdx.x] *= 2;
}

void run(float* x, int n) {
  squareWhole<<<n / 256, 256>>>(x);
  squareRest<<<1, 256>>>(x + n / 256 * 256, n % 256);
}
