// One fault instead of two: the count races, but a slot stays unwritten only if the two lengths differ.
__global__ void rectify(float* signal, int* visited, int length, int outputLength) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float staged[512];
  if (i < length) staged[threadIdx.x] = signal[i];
  __syncthreads();
  if (i < outputLength) signal[i] = fabsf(staged[threadIdx.x]);
  *visited += 1;
}

void run(float* signal, int* visited, int length, int outputLength) {
  rectify<<<(outputLength + 511) / 512, 512>>>(signal, visited, length, outputLength);
}
