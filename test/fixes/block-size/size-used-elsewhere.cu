__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

int launch(float* v, int n) {
  const int threads = 100;
  scale<<<(n + threads - 1) / threads, threads>>>(v, n);
  return threads;
}
