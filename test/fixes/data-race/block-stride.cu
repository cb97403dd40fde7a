__global__ void add(const float* x, float* y, int n) {
  int index = threadIdx.x;
  int stride = blockDim.x;
  for (int i = index; i < n; i += stride) y[i] += x[i];
}

void launch(const float* x, float* y, int n) { add<<<128, 256>>>(x, y, n); }
