#include <cstddef>

// The library says how much room its callers need, which is never less than a block's worth.
size_t workspaceBytes();

__global__ void clearPartials(float* partials) { partials[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void prepare() {
  float* partials;
  cudaMalloc(&partials, workspaceBytes());
  clearPartials<<<16, 256>>>(partials);
  cudaFree(partials);
}
