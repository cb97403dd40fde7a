// Its launch is in another file, and has blocks of one warp.
__global__ void sumRows(const float* in, float* sums, int columns) {
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    sum += in[blockIdx.x * columns + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x % 32 == 0) sums[blockIdx.x] = sum;
}
