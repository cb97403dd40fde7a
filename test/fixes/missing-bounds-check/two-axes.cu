__global__ void fill(float* m, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y; // the row
    m[y * width + x] = 1.0f;
}

void launch(float* m, int w, int h) {
    dim3 block(32, 8);
    dim3 grid((w + block.x - 1) / block.x, (h + block.y - 1) / block.y);
    fill<<<grid, block>>>(m, w, h);
}
