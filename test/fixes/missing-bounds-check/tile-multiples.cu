#include <cassert>

__global__ void transposeTiles(const float4* in, float4* out, int rows, int columns) {
  __shared__ float4 tile[16][17];
  in += blockIdx.y * 16 * columns + blockIdx.x * 16;
  out += blockIdx.x * 16 * rows + blockIdx.y * 16;
  tile[threadIdx.x / 16][threadIdx.x % 16] = in[threadIdx.x / 16 * columns + threadIdx.x % 16];
  __syncthreads();
  out[threadIdx.x / 16 * rows + threadIdx.x % 16] = tile[threadIdx.x % 16][threadIdx.x / 16];
}

void transpose(const float4* in, float4* out, int rows, int columns) {
  transposeTiles<<<dim3((columns + 15) / 16, (rows + 15) / 16), 256>>>(in, out, rows, columns);
}
