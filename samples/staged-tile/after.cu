// Transposes an n x n matrix.
__global__ void transpose(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  __shared__ float tile[8][32 + 4]; // For blocks of 32 x 8 threads.
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  // Neighbouring lanes go down a column of the tile, which is a row in memory.
  int rank = threadIdx.y * blockDim.x + threadIdx.x;
  int tileX = rank / 8, tileY = rank % 8;
  int xOut = blockIdx.x * blockDim.x + tileX;
  int yOut = blockIdx.y * blockDim.y + tileY;
  if (xOut < n && yOut < n) out[xOut * n + yOut] = tile[tileY][tileX];
}

void launch(const float* in, float* out, int n) {
  dim3 block(32, 8);
  dim3 grid((n + 31) / 32, (n + 7) / 8);
  transpose<<<grid, block>>>(in, out, n);
}
