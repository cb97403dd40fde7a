__global__ void fill(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  v[i] = 1.0f;
}

void launch(float* v, int n) { fill<<<(n + 255) / 256, 256>>>(v, n); }
