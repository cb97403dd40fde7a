__global__ void softmax(float* out, const float* in, int rows, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows) {
    const float* from = in + i * cols;
    float* to = out + i * cols;
    float most = -INFINITY;
    for (int j = 0; j < cols; j++) {
      if (from[j] > most) {
        most = from[j];
      }
    }
    double sum = 1e-9;
    for (int j = 0; j < cols; j++) {
      to[j] = expf(from[j] - most);
      sum += to[j];
    }
    for (int k = 0; k < cols; k++)
      to[k] /= (float)sum;
  }
}

void launch(float* out, const float* in, int rows, int cols) {
  const int blocks = (rows + 127) / 128;
  softmax<<<blocks, 128>>>(out, in, rows, cols);
}
