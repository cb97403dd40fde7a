// A stale read costs only an atomic that changes nothing.
__global__ void smallest(const int* x, int* least) {
  const int own = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (own < *least) atomicMin(least, own);
}

void search(const int* x, int* least) { smallest<<<16, 128>>>(x, least); }
