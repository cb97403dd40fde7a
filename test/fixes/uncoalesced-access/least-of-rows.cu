template <class T>
__global__ void least(const T* in, T* values, int* places, int rows, int cols) {
  const size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  T best = in[row * cols], value;
  int place = 0;
  for (int col = 1; col < cols; ++col) {
    value = in[row * cols + col];
    if (best > value) {
      place = col;
      best = value;
    }
  }
  values[row] = best;
  places[row] = place;
}

void launch(const int* in, int* values, int* places, int rows, int cols) {
  dim3 grid((rows + 255) / 256);
  least<<<grid, 256>>>(in, values, places, rows, cols);
  cudaMemset(places + rows, 0, grid.x);
}
