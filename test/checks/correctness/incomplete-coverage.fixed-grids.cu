// args: --select correctness

__global__ void doubleEach(float* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

__global__ void doubleInStrides(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v[i] *= 2;
}

__global__ void doubleFew(float* v, int n) {
  if (threadIdx.x < n) v[threadIdx.x] *= 2;
}

void run(float* v, int n) {
  doubleEach<<<3, 128>>>(v, n);      // expect: warning incomplete-coverage
  doubleInStrides<<<3, 128>>>(v, n); // quiet: incomplete-coverage
  doubleFew<<<1, 128>>>(v, n);       // quiet: incomplete-coverage
}

__global__ void clearMatrix(float* matrix, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) matrix[row * columns + column] = 0;
}

void clear(float* matrix, int rows, int columns) {
  const dim3 block(16, 16), across((columns + 15) / 16, (rows + 15) / 16), down(across.y, across.x);
  clearMatrix<<<across, block>>>(matrix, rows, columns); // quiet: incomplete-coverage
  clearMatrix<<<down, block>>>(matrix, rows, columns);   // expect: warning incomplete-coverage "along y instead"
}

void doubleScaled(float* v, int width, float scale) {
  const dim3 block(32);
  const dim3 grid((width * 1.0f / scale + block.x - 1) / block.x);
  doubleEach<<<grid, block>>>(v, width / scale); // quiet: incomplete-coverage
}
