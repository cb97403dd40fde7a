// Any one particle that has left the box will do as the example in the error message.
__global__ void findEscapee(const float* x, float edge, int* escapee, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > edge) *escapee = i;
}

void check(const float* x, float edge, int* escapee, int n) {
  findEscapee<<<(n + 127) / 128, 128>>>(x, edge, escapee, n);
}
