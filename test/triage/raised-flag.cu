// A thread that sees the flag up need not raise it; one that misses it only loses time.
__global__ void anyNegative(const float* x, int* isFound, int* wasKnown, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  wasKnown[i] = *isFound;
  if (x[i] < 0) *isFound = 1;
}

void search(const float* x, int* isFound, int* wasKnown, int n) {
  anyNegative<<<(n + 127) / 128, 128>>>(x, isFound, wasKnown, n);
}
