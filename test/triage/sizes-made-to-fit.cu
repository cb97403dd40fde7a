// Frames are allocated in whole macroblocks.
__global__ void invert(unsigned char* frame, int width) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  frame[y * width + x] ^= 255;
}

void run(unsigned char* frame, int width, int height) {
  invert<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(frame, width);
}
