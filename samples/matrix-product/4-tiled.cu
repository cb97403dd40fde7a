// A block reads each value once, into tiles that its threads share.
constexpr int TILE = 32;

__global__ void multiply(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty;
  int col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int start = 0; start < depth; start += TILE) {
    tileA[ty][tx] = row < rows && start + tx < depth ? a[row * depth + start + tx] : 0;
    tileB[ty][tx] = col < cols && start + ty < depth ? b[(start + ty) * cols + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += tileA[ty][k] * tileB[k][tx];
    __syncthreads();
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

void launch(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  dim3 block(TILE, TILE);
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply<<<grid, block>>>(a, b, c, rows, cols, depth);
}
