__global__ void spell(const int* in, char* out, int n) {
  char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  digits[0] = in[i];
  out[i] = digits[in[i] & 63] ^ digits[in[i] >> 6 & 63];
}

void launch(const int* in, char* out, int n) { spell<<<(n + 255) / 256, 256>>>(in, out, n); }
