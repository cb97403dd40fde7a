// Scores pairs of letters, of which each is below 32.
__global__ void score(const int* letters, int* scores, int n) {
  const int worth[32] = {1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 9, 1, 1, 1, 1, 4, 4, 8};
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) scores[i] = worth[letters[i] % 32] + worth[letters[i] / 32 % 32];
}

void launch(const int* letters, int* scores, int n) {
  score<<<(n + 255) / 256, 256>>>(letters, scores, n);
}
