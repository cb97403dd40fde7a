// Blocks that come from a caller, or that must be guessed.
// args: --select correctness

// The kernels never read y or z, so no caller passes a block with those.

__global__ void addBias(float* x, const float* bias, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += bias[i]; // quiet: data-race
}

__global__ void addToRows(float* x, const float* bias, int rows, int columns, int stride) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) x[row * stride + column] += bias[column]; // quiet: data-race
}

__global__ void addFromRows(const float* x, float* bias, int rows, int columns, int stride) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) bias[column] += x[row * stride + column]; // expect: warning data-race
}

__global__ void addToTotal(const float* x, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) *total += x[i]; // expect: warning data-race
}

extern "C" void launchAddBias(dim3 grid, dim3 block, float* x, const float* bias, int n) {
  addBias<<<grid, block>>>(x, bias, n);
}
extern "C" void launchAddToRows(dim3 grid, dim3 block, float* x, const float* bias, int rows, int columns, int stride) {
  addToRows<<<grid, block>>>(x, bias, rows, columns, stride);
}
extern "C" void launchAddFromRows(dim3 grid, dim3 block, const float* x, float* bias, int rows, int columns, int stride) {
  addFromRows<<<grid, block>>>(x, bias, rows, columns, stride);
}
extern "C" void launchAddToTotal(dim3 grid, dim3 block, const float* x, float* total, int n) {
  addToTotal<<<grid, block>>>(x, total, n);
}

// The source itself gives the block a second axis.
__global__ void addBiasTwice(float* x, const float* bias, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += bias[i]; // expect: error data-race
}

void launchWithSquareBlock(float* x, const float* bias, int n) {
  addBiasTwice<<<(n + 15) / 16, dim3(16, 16)>>>(x, bias, n);
}

// A guessed block fits the kernel's tile.

__global__ void transposeOddTile(const float* in, float* out, int n) {
  __shared__ float tile[12][13];
  const int x = blockIdx.x * 12 + threadIdx.x, y = blockIdx.y * 12 + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = x < n && y < n ? in[y * n + x] : 0; // quiet: out-of-bounds, data-race
  __syncthreads();
  const int toX = blockIdx.y * 12 + threadIdx.x, toY = blockIdx.x * 12 + threadIdx.y;
  if (toX < n && toY < n) out[toY * n + toX] = tile[threadIdx.x][threadIdx.y]; // quiet: uninitialized-shared
}

__global__ void smoothWithHalo(const float* in, float* out, int n) {
  __shared__ float line[96 + 2];
  const int i = blockIdx.x * 96 + threadIdx.x;
  line[threadIdx.x + 1] = i < n ? in[i] : 0; // quiet: out-of-bounds
  if (threadIdx.x == 0) line[0] = line[97] = 0;
  __syncthreads();
  if (i < n) out[i] = line[threadIdx.x] + line[threadIdx.x + 2]; // quiet: out-of-bounds, uninitialized-shared
}

__global__ void smoothWithoutBarrier(const float* in, float* out, int n) {
  __shared__ float line[96 + 2];
  const int i = blockIdx.x * 96 + threadIdx.x;
  line[threadIdx.x + 1] = i < n ? in[i] : 0;
  if (threadIdx.x == 0) line[0] = line[97] = 0;
  if (i < n) out[i] = line[threadIdx.x] + line[threadIdx.x + 2]; // expect: warning data-race
}

// A smaller block would end the race, but only by reading what nobody wrote.
__global__ void reverseTile(const float* in, float* out, int n) {
  __shared__ float tile[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  tile[t] = i < n ? in[i] : 0;
  if (i < n) out[i] = tile[255 - t]; // expect: warning data-race
}

__global__ void markBlockStarts(const float* in, float* starts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) starts[blockIdx.x] = in[i]; // quiet: missing-bounds-check
}

// No caller passes a block past the kernel's own bounds.
__global__ void __launch_bounds__(128) sumWarps(const float* in, float* out) {
  __shared__ float rows[4][32];
  rows[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x]; // quiet: out-of-bounds
  __syncthreads();
  if (threadIdx.y == 0) out[threadIdx.x] = rows[0][threadIdx.x] + rows[3][threadIdx.x];
}

void sumWarpsWith(dim3 block, const float* in, float* out) { sumWarps<<<1, block>>>(in, out); }
