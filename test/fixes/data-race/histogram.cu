__global__ void count(const unsigned char* bytes, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[bytes[i]]++;
}

void launch(const unsigned char* bytes, int* bins, int n) { count<<<(n + 255) / 256, 256>>>(bytes, bins, n); }
