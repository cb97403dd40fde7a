// Reverses each run of 128 values, through padded rows that are filled four values at a time.
__global__ void mirror(const float4* in, float* out) {
  __shared__ __align__(16) float rows[4][32 + 4];
  int t = threadIdx.x;
  if (t < 32) *reinterpret_cast<float4*>(&rows[t / 8][t % 8 * 4]) = in[blockIdx.x * 32 + t];
  __syncthreads();
  out[blockIdx.x * 128 + t] = rows[3 - t / 32][31 - t % 32];
}

void launch(const float* in, float* out, int runs) {
  mirror<<<runs, 128>>>(reinterpret_cast<const float4*>(in), out);
}
