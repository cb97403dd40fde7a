// The list names each member of the group once.
__global__ void dampGroup(float* velocity, const int* members, float factor, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) velocity[members[i]] *= factor;
}

void damp(float* velocity, const int* members, float factor, int count) {
  dampGroup<<<(count + 127) / 128, 128>>>(velocity, members, factor, count);
}

__global__ void countNeighbours(int* counts, const int* members, const float* distances, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int member = members[i];
  counts[member] = 0;
  for (int k = 0; k < 4; ++k)
    if (distances[4 * i + k] < 1) counts[member]++;
}

void countAll(int* counts, const int* members, const float* distances, int count) {
  countNeighbours<<<(count + 127) / 128, 128>>>(counts, members, distances, count);
}
