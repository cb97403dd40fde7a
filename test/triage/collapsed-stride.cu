// A row has `total / rows` cells, and callers never have fewer than a block has threads.
__global__ void labelRowStarts(int* labels, int rowLength, int total) {
  const int i = blockIdx.x * rowLength + threadIdx.x;
  if (i < total) labels[i] = blockIdx.x;
}

void label(int* labels, int total, int rows) { labelRowStarts<<<rows, 32>>>(labels, total / rows, total); }
