// Works out how far each day's price moved.
struct Quotes {
  float *open, *high, *low, *close, *bid, *ask, *volume, *turnover;
};

__global__ void changes(Quotes quotes, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = quotes.close[i] - quotes.open[i];
}

void launch(Quotes quotes, float* out, int n) {
  changes<<<(n + 255) / 256, 256>>>(quotes, out, n);
}
