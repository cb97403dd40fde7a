constexpr int TILE = 32;

__global__ void transpose(const float* in, float* out, int n) {
  extern __shared__ float tile[];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  tile[threadIdx.y * blockDim.x + threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  out[y * n + x] = tile[threadIdx.x * blockDim.x + threadIdx.y];
}

void launch(const float* in, float* out) {
  dim3 block(TILE, TILE);
  transpose<<<dim3(128, 128), block, block.x * block.y * sizeof(float)>>>(in, out, 4096);
}
