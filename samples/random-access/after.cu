// Sums the chosen rows of a table, one result for each row.
constexpr int WIDTH = 128;

// A warp shares a row, so its lanes read side by side wherever the row lies.
__global__ void sumRows(const float* table, const int* rows, float* out, int n) {
  int i = blockIdx.x * blockDim.y + threadIdx.y;
  if (i >= n) return;
  float sum = 0;
  for (int k = threadIdx.x; k < WIDTH; k += 32)
    sum += table[rows[i] * WIDTH + k];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) out[i] = sum;
}

void launch(const float* table, const int* rows, float* out, int n) {
  sumRows<<<(n + 7) / 8, dim3(32, 8)>>>(table, rows, out, n);
}
