// Transposes an n x n matrix through a tile in dynamic shared memory.
constexpr int TILE = 32;

__global__ void transpose(const float* in, float* out, int n) {
  extern __shared__ float tile[];
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y * TILE + threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x * TILE + threadIdx.y];
}

void launch(const float* in, float* out, int n) {
  dim3 grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  size_t bytes = TILE * TILE * sizeof(float);
  transpose<<<grid, dim3(TILE, TILE), bytes>>>(in, out, n);
}
