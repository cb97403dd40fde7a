#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define WIDTH (gridDim.x * blockDim.x)

// A sparse row.
__global__ void sparse(const int* starts, const int* cols, const float* x, float* y) {
  float sum = 0;
  for (int k = starts[INDEX]; k < starts[INDEX + 1]; ++k)
    sum += x[cols[k]]; // expect: advice random-access
  y[INDEX] = sum;
}

// A scatter in a grid-stride loop.
template <typename T, typename Index>
__global__ void scatter(const T* in, const Index* to, T* out, int n) {
  for (int i = INDEX; i < n; i += WIDTH) out[to[i]] = in[i]; // expect: advice random-access "8 bytes each"
}

// A chase through links, with no launch.
__global__ void chase(const int* next, int* out) {
  int at = INDEX;
  for (int hop = 0; hop < 100; ++hop) at = next[at]; // expect: advice random-access
  out[INDEX] = at;
}

// A gather outside any loop.
__global__ void gatherOnce(const float* in, const int* from, float* out) { out[INDEX] = in[from[INDEX]]; }

// Data picks a row, and the lanes walk it.
__global__ void embed(const float* table, const int* tokens, float* out, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    out[blockIdx.x * width + c] = table[tokens[blockIdx.x] * width + c];
}

// Data picks a word of shared memory.
__global__ void histogram(const unsigned char* in, int n) {
  __shared__ int bins[256];
  for (int i = INDEX; i < n; i += WIDTH) atomicAdd(&bins[in[i]], 1);
}

void launch(float* a, float* b, double* d, double* e, int* i, int* j, size_t* to, unsigned char* bytes,
            int n) {
  sparse<<<1024, 256>>>(i, j, a, b);
  scatter<<<1024, 256>>>(d, to, e, n);
  gatherOnce<<<1024, 256>>>(a, i, b);
  embed<<<1024, 256>>>(a, i, b, n);
  histogram<<<1024, 256>>>(bytes, n);
}
