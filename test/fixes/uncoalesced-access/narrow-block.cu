#define WIDTH 2

__global__ void scale(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] *= 2;
}

void launch(float* image, int width, int height) {
  scale<<<dim3((width + WIDTH - 1) / WIDTH, (height + 127) / 128), dim3(WIDTH, 128)>>>(image, width, height);
}
