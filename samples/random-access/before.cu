// Sums the chosen rows of a table, one result for each row.
constexpr int WIDTH = 128;

__global__ void sumRows(const float* table, const int* rows, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < WIDTH; k++)
    sum += table[rows[i] * WIDTH + k];
  out[i] = sum;
}

void launch(const float* table, const int* rows, float* out, int n) {
  sumRows<<<(n + 255) / 256, 256>>>(table, rows, out, n);
}
