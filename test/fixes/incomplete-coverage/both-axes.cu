__global__ void fill(float* m, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) m[y * w + x] = 1.0f;
}

void launch(float* m, int w, int h) {
  dim3 block(32, 8);
  dim3 grid(w / block.x, h / block.y);
  fill<<<grid, block>>>(m, w, h);
}
