// Adds two host arrays through managed memory.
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

  if (cudaPeekAtLastError() == cudaSuccess) {
    int device = 0, canPrefetch = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&canPrefetch, cudaDevAttrConcurrentManagedAccess, device);
    if (canPrefetch) {
      cudaMemPrefetchAsync(x, n * sizeof(float), cudaMemLocation{cudaMemLocationTypeDevice, device}, 0);
      cudaMemPrefetchAsync(y, n * sizeof(float), cudaMemLocation{cudaMemLocationTypeDevice, device}, 0);
    }
    cudaGetLastError(); // A failed prefetch is no error.
  }
  add<<<(n + 255) / 256, 256>>>(x, y, n);
  if (cudaPeekAtLastError() == cudaSuccess) {
    int device = 0, canPrefetch = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&canPrefetch, cudaDevAttrConcurrentManagedAccess, device);
    if (canPrefetch) {
      cudaMemPrefetchAsync(y, n * sizeof(float), cudaMemLocation{cudaMemLocationTypeHost, 0}, 0);
    }
    cudaGetLastError(); // A failed prefetch is no error.
  }
  cudaDeviceSynchronize();

  for (int i = 0; i < n; i++)
    hostSum[i] = y[i];
  cudaFree(x);
  cudaFree(y);
}
