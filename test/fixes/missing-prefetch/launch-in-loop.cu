#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)

__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(int n, cudaStream_t stream) {
  const size_t bytes = n * sizeof(float);
  float* v;
  CHECK(cudaMallocManaged(&v, bytes));
  for (int i = 0; i < n; ++i) v[i] = 1.0f;
  for (int step = 0; step < 10; ++step) scale<<<(n + 255) / 256, 256, 0, stream>>>(v, n);
}
