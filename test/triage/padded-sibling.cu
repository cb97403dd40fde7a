// The transform wants whole blocks, so the signal is padded with zeros.
__global__ void padSignal(const float* signal, float* padded, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  padded[i] = i < n ? signal[i] : 0.0f;
}

void pad(const float* signal, int n) {
  const int blocks = (n + 255) / 256;
  float* padded;
  cudaMalloc(&padded, blocks * 256 * sizeof(float));
  padSignal<<<blocks, 256>>>(signal, padded, n);
  cudaFree(padded);
}
