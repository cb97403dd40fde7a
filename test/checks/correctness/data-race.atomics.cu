// A plain read beside another thread's atomic, where the reader makes an atomic of its own.

__global__ void readThenAdd(int* out) {
  __shared__ int s[32];
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
  atomicAdd(&s[0], threadIdx.x); // expect: error data-race
}
__global__ void addThenRead(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(&s[threadIdx.x], threadIdx.x + 1);
  out[threadIdx.x] = s[threadIdx.x % 4]; // expect: error data-race
}
__global__ void totalWithoutBarrier(const int* in, int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[threadIdx.x]);
  if (threadIdx.x == 0) *out = total; // expect: error data-race
}
__global__ void betweenBlocks(int* m, int* out) {
  int g = blockIdx.x * 64 + threadIdx.x;
  atomicAdd(&m[g], g + 1);
  __syncthreads();
  out[g] = m[1]; // expect: error data-race
}
void launch(int* m, int* out) { readThenAdd<<<1, 32>>>(out); addThenRead<<<1, 64>>>(out); totalWithoutBarrier<<<1, 64>>>(m, out); betweenBlocks<<<3, 64>>>(m, out); }
