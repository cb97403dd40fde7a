// A mesh of `cells` cells has one node more.
__global__ void placeNodes(float* nodes, float spacing, int cells) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= cells) nodes[i] = i * spacing;
}

void mesh(float* nodes, float spacing, int cells) {
  const int count = cells + 1;
  placeNodes<<<(count + 127) / 128, 128>>>(nodes, spacing, cells);
}
