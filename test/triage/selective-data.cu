// Identifiers are unique, so one thread at most charges the account.
__global__ void charge(const int* accounts, const float* fees, int wanted, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && accounts[i] == wanted) *total += fees[i];
}

void bill(const int* accounts, const float* fees, int wanted, float* total, int n) {
  charge<<<(n + 127) / 128, 128>>>(accounts, fees, wanted, total, n);
}
