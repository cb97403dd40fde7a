__global__ void scale(float* v, int n, int chunk) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int start = thread * chunk;
  int end = min(start + chunk, n);
  for (int i = start; i < end; i++) v[i] *= 2.0f;
}

void launch(float* v) { scale<<<256, 256>>>(v, 1 << 22, 64); }
