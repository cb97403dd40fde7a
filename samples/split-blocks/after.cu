// Chains a checksum along each of 2048 streams, which are interleaved.
__global__ void chain(const unsigned* in, unsigned* out, int length) {
  int stream = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = 0;
  for (int t = 0; t < length; t++) {
    unsigned word = in[t * 2048 + stream];
    for (int round = 0; round < 64; round++)
      word = (word ^ word >> 15) * 2654435761u;
    state = 31 * state + word;
    out[t * 2048 + stream] = state;
  }
}

void launch(const unsigned* in, unsigned* out, int length) {
  chain<<<2 * 32, 32>>>(in, out, length);
}
