// No atom has more than 12 neighbours, which only the data says.
__global__ void sumBonds(const int* bondCounts, const float* strengths, float* totals) {
  __shared__ float bonds[12];
  if (threadIdx.x < bondCounts[blockIdx.x]) bonds[threadIdx.x] = strengths[blockIdx.x * 12 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < bondCounts[blockIdx.x]) atomicAdd(&totals[blockIdx.x], bonds[threadIdx.x] * bonds[0]);
}

void sum(const int* bondCounts, const float* strengths, float* totals, int atoms) {
  sumBonds<<<atoms, 32>>>(bondCounts, strengths, totals);
}
