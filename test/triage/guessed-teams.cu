// Written for blocks of 160 threads, which nothing here says.
__global__ void relay(float* v, int n) {
  __shared__ float scale;
  __shared__ unsigned long long isReady;
  const unsigned barrier = __cvta_generic_to_shared(&isReady);
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 160;" ::"r"(barrier) : "memory");
  __syncthreads();
  if (threadIdx.x == 0) scale = 1.0f / n;
  asm volatile("{\n.reg .pred p;\n.reg .b64 token;\nmbarrier.arrive.shared.b64 token, [%0];\nAGAIN:\n"
               "mbarrier.test_wait.shared.b64 p, [%0], token;\n@!p bra AGAIN;\n}" ::"r"(barrier)
               : "memory");
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= scale;
}
