template <typename T>
__global__ void sum(const T* in, T* total, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    atomicAdd(total, in[i]);
  }
}

void launch(const double* in, double* total, int n) { sum<<<1024, 256>>>(in, total, n); }
