// One fault instead of two: no barrier follows the initialisation, so threads may arrive before it.
__global__ void meet(int* out) {
  __shared__ unsigned long long barrier;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.b64 [%0], 48;" ::"l"(&barrier) : "memory");
  asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(&barrier) : "memory");
  out[threadIdx.x] = 1;
}

void launch(int* out) { meet<<<1, 64>>>(out); }
