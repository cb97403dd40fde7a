// Works out how far each day's price moved.
struct Quote {
  float open, high, low, close, bid, ask, volume, turnover;
};

__global__ void changes(const Quote* quotes, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = quotes[i].close - quotes[i].open;
}

void launch(const Quote* quotes, float* out, int n) {
  changes<<<(n + 255) / 256, 256>>>(quotes, out, n);
}
