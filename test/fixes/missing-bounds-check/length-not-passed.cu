__global__ void fill(float* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 1.0f;
}

void launch(float* v, int n) { fill<<<(n + 255) / 256, 256>>>(v); }
