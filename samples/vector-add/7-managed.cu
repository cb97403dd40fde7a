// Managed memory needs no copies, but its pages move one fault at a time.
__global__ void add(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] += x[i];
}

void launch(const float* hostX, const float* hostY, float* hostSum, int n) {
  float *x, *y;
  cudaMallocManaged(&x, n * sizeof(float));
  cudaMallocManaged(&y, n * sizeof(float));
  for (int i = 0; i < n; i++) {
    x[i] = hostX[i];
    y[i] = hostY[i];
  }

  add<<<(n + 255) / 256, 256>>>(x, y, n);
  cudaDeviceSynchronize();

  for (int i = 0; i < n; i++)
    hostSum[i] = y[i];
  cudaFree(x);
  cudaFree(y);
}
