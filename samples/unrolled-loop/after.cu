// Mixes the levels of each column, one after another.
constexpr int kLevels = 24;

__global__ void diffuse(const double* in, double* out, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  double level[kLevels];
  for (int k = 0; k < kLevels; ++k)
    level[k] = in[k * columns + column];
#pragma unroll
  for (int k = 0; k < kLevels; ++k) {
    double flow = 0;
    for (int m = 0; m < kLevels; ++m)
      flow += level[m] / (k + m + 1.5);
    level[k] = flow;
  }
  for (int k = 0; k < kLevels; ++k)
    out[k * columns + column] = level[k];
}

void launch(const double* in, double* out, int n) {
  diffuse<<<(n + 127) / 128, 128>>>(in, out, n);
}
