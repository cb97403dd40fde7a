// Adds two host arrays on the GPU.
__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

void launch(const float* hostX, const float* hostY, float* hostSum, int n) {
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemcpy(x, hostX, n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(y, hostY, n * sizeof(float), cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(x, y, n);
  cudaMemcpy(hostSum, y, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x);
  cudaFree(y);
}
