#define N 1000

__global__ void fill(float* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 1.0f;
}

void launch() {
  float* v;
  cudaMalloc(&v, N * sizeof(float));
  fill<<<(N + 255) / 256, 256>>>(v);
}
