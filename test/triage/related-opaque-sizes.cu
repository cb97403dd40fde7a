// The model's width is a multiple of four, which only its loader knows.
int hiddenSize();

__global__ void clear(float4* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i * 4 < n) x[i] = make_float4(0, 0, 0, 0);
}

void reset() {
  const int n = hiddenSize();
  float4* x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 511) / 512, 128>>>(x, n);
  cudaFree(x);
}
