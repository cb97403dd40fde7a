#define N 100000

__global__ void add(const int* a, const int* b, int* c) {
  int tid = blockIdx.x;
  if (tid < N) c[tid] = a[tid] + b[tid];
}

void launch(const int* a, const int* b, int* c) { add<<<N, 1>>>(a, b, c); }
