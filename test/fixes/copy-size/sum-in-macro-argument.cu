#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)

void upload(const double* host, int n) {
  double* device;
  CHECK(cudaMalloc(&device, (n + 1) * sizeof(double)));
  CHECK(cudaMemcpy(device, host, n + 1, cudaMemcpyHostToDevice));
}
