__device__ unsigned done;

__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
  __threadfence();
  if (atomicInc(&done, ~0u) == gridDim.x * blockDim.x - 1) total[1] = atomicAdd(total, 0.0f);
}

void launch(const float* in, float* total, int n) { sum<<<(n + 255) / 256, 256>>>(in, total, n); }
