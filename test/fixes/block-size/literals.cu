__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 99) / 100, 100>>>(v, n); }
