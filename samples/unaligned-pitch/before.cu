// Brightens an image whose rows are 1001 floats wide.
constexpr int WIDTH = 1001;

__global__ void brighten(float* image, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < WIDTH && y < height) image[y * WIDTH + x] += 0.25f;
}

void launch(float* image, int height) {
  dim3 block(32, 8);
  dim3 grid((WIDTH + 31) / 32, (height + 7) / 8);
  brighten<<<grid, block>>>(image, height);
}
