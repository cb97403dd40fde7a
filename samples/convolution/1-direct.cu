// A 9 x 9 filter over an image with zeros around it, all read from global memory.
constexpr int RADIUS = 4, SIDE = 2 * RADIUS + 1;

__global__ void convolve(const float* in, const float* filter, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int j = 0; j < SIDE; j++)
    for (int i = 0; i < SIDE; i++) {
      int u = x + i - RADIUS, v = y + j - RADIUS;
      if (u >= 0 && u < width && v >= 0 && v < height) sum += filter[j * SIDE + i] * in[v * width + u];
    }
  out[y * width + x] = sum;
}

void launch(const float* in, const float* filter, float* out, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + 31) / 32, (height + 7) / 8);
  convolve<<<grid, block>>>(in, filter, out, width, height);
}
