// A warp takes each head of each token, and the heads come in fours.
__global__ void scaleHeads(float* x, float factor) {
  const int head = blockIdx.x * blockDim.y + threadIdx.y;
  x[head * 32 + threadIdx.x] *= factor;
}

void scale(float* x, float factor, int tokens, int heads) {
  scaleHeads<<<(tokens * heads + 3) / 4, dim3(32, 4)>>>(x, factor);
}
