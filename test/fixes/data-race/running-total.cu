__global__ void scan(float* v, int n) {
  for (int i = 0; i < n; i++) v[i + 1] += v[i];
}

void launch(float* v, int n) { scan<<<128, 256>>>(v, n); }
