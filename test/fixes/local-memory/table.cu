__device__ short digitsOf(int value) {
  char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
  return (value < 0 ? digits[0] : digits[value / 64 % 64]) << 8 | digits[value & 63];
}

__global__ void spell(const int* in, short* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = digitsOf(in[i]);
}

void launch(const int* in, short* out, int n) { spell<<<(n + 255) / 256, 256>>>(in, out, n); }
