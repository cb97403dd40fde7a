// For each item, counts the votes for its most popular label.
constexpr int LABELS = 8;

__global__ void tally(const int* votes, int* most, int voters, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int counts[LABELS] = {};
  for (int voter = 0; voter < voters; voter++) {
    int vote = votes[voter * n + i];
    // This loop unrolls, so every index is a constant and the counts stay in registers.
    for (int label = 0; label < LABELS; label++)
      counts[label] += vote == label;
  }
  int best = 0;
  for (int label = 0; label < LABELS; label++)
    best = max(best, counts[label]);
  most[i] = best;
}

void launch(const int* votes, int* most, int voters, int n) {
  tally<<<(n + 255) / 256, 256>>>(votes, most, voters, n);
}
