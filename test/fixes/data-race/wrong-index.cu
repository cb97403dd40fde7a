__global__ void bump(int* v, int n) {
  int i = blockIdx.x + threadIdx.x;
  if (i < n) v[i] += 1;
}

void launch(int* v, int n) { bump<<<(n + 255) / 256, 256>>>(v, n); }
