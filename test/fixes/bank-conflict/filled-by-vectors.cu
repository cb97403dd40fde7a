__global__ void transpose(const float* in, float* out, int n) {
  __shared__ __align__(16) float tile[32][32];
  int row = threadIdx.x / 8, col = threadIdx.x % 8 * 4;
  const float* from = in + (blockIdx.y * 32 + row) * n + blockIdx.x * 32 + col;
  *reinterpret_cast<float4*>(&tile[row][col]) = *reinterpret_cast<const float4*>(from);
  __syncthreads();
  int lane = threadIdx.x % 32;
  for (int k = threadIdx.x / 32; k < 32; k += 8)
    out[(blockIdx.x * 32 + k) * n + blockIdx.y * 32 + lane] = tile[lane][k];
}

void launch(const float* in, float* out, int tiles) {
  transpose<<<dim3(tiles, tiles), 256>>>(in, out, 32 * tiles);
}
