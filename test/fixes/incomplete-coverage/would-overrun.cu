__global__ void fill(float* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 1.0f;
}

void launch() {
  int n = 1000;
  float* v;
  cudaMalloc(&v, n * sizeof(float));
  fill<<<n / 256, 256>>>(v);
}
