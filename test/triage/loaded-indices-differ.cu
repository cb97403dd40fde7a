// The ranks are a permutation.
__global__ void placeByRank(const unsigned char* ranks, const float* in, float* out) {
  out[ranks[threadIdx.x]] = in[threadIdx.x];
}

void place(const unsigned char* ranks, const float* in, float* out) { placeByRank<<<1, 256>>>(ranks, in, out); }
