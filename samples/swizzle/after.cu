// Multiplies each 32 x 32 matrix of a batch by its own transpose, reading four floats at a time.
__global__ void gram(const float* in, float* out) {
  // Each index of 'tile' XORs the column with the row, to spread a column over the banks.
  __shared__ __align__(16) float tile[32][32];
  int row = threadIdx.y, col = threadIdx.x, place = blockIdx.x * 1024 + row * 32 + col;
  tile[row][col ^ (row % 8 * 4)] = in[place];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; k += 4) {
    float4 a = *(float4*)&tile[row][k ^ (row % 8 * 4)];
    float4 b = *(float4*)&tile[col][k ^ (col % 8 * 4)];
    sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  out[place] = sum;
}

void launch(const float* in, float* out, int matrices) {
  gram<<<matrices, dim3(32, 32)>>>(in, out);
}
