__global__ void scale(float* v, int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 64; k++) {
    int i = thread * 64 + k;
    if (i < n) v[i] *= 2.0f;
  }
}

void launch(float* v) { scale<<<256, 256>>>(v, 1 << 22); }
