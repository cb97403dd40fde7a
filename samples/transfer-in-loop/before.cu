// Moves each value of a host array a tenth of the way to 1, several times over.
__global__ void relax(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += 0.1f * (1.0f - data[i]);
}

void launch(float* host, int n, int steps) {
  float* data;
  cudaMalloc(&data, n * sizeof(float));
  for (int step = 0; step < steps; step++) {
    cudaMemcpy(data, host, n * sizeof(float), cudaMemcpyHostToDevice);
    relax<<<(n + 255) / 256, 256>>>(data, n);
    cudaMemcpy(host, data, n * sizeof(float), cudaMemcpyDeviceToHost);
  }
  cudaFree(data);
}
