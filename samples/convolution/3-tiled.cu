// A block reads its pixels and their halo once, into shared memory.
constexpr int RADIUS = 4, SIDE = 2 * RADIUS + 1;
__constant__ float weights[SIDE * SIDE];

__global__ void convolve(const float* in, float* out, int width, int height) {
  __shared__ float tile[8 + 2 * RADIUS][32 + 2 * RADIUS];
  int left = blockIdx.x * 32, top = blockIdx.y * 8;
  for (int j = threadIdx.y; j < 8 + 2 * RADIUS; j += 8)
    for (int i = threadIdx.x; i < 32 + 2 * RADIUS; i += 32) {
      int u = left + i - RADIUS, v = top + j - RADIUS;
      tile[j][i] = u >= 0 && u < width && v >= 0 && v < height ? in[v * width + u] : 0;
    }
  __syncthreads();

  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int j = 0; j < SIDE; j++)
    for (int i = 0; i < SIDE; i++)
      sum += weights[j * SIDE + i] * tile[threadIdx.y + j][threadIdx.x + i];
  out[y * width + x] = sum;
}

void launch(const float* in, const float* filter, float* out, int width, int height) {
  cudaMemcpyToSymbolAsync(weights, filter, sizeof(weights), 0, cudaMemcpyDeviceToDevice);
  dim3 block(32, 8);
  dim3 grid((width + 31) / 32, (height + 7) / 8);
  convolve<<<grid, block>>>(in, out, width, height);
}
