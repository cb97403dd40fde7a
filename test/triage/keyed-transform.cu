// The list names each member of the group once.
__global__ void dampGroup(float* velocity, const int* members, float factor, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) velocity[members[i]] *= factor;
}

void damp(float* velocity, const int* members, float factor, int count) {
  dampGroup<<<(count + 127) / 128, 128>>>(velocity, members, factor, count);
}
