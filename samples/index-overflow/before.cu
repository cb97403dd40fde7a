// Fills a buffer that may be longer than 4 GiB.
__global__ void fill(unsigned char* bytes, unsigned char value, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bytes[i] = value;
}

void launch(unsigned char* bytes, unsigned char value, size_t n) {
  fill<<<(n + 255) / 256, 256>>>(bytes, value, n);
}
