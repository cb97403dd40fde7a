#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float inGlobal[16];
__constant__ float inConstant[16];
struct Plane { float normal, offset; };

// A square mask whose side is a template argument.
template <int Side>
__global__ void convolve(const float* in, const float* __restrict__ mask, float* out) {
  float sum = 0;
  for (int y = 0; y < Side; ++y)
    for (int x = 0; x < Side; ++x)
      sum += mask[y * Side + x] * in[y * 4096 + INDEX + x]; // expect: advice prefer-constant "100 bytes"
  out[INDEX] = sum;
}

// The host passes the length, and allocates as much.
__global__ void polynomial(float* v, const float* terms, int degree) {
  float x = v[INDEX], sum = 0;
  for (int k = degree; k >= 0; --k) sum = sum * x + terms[k]; // expect: advice prefer-constant "'terms'"
  v[INDEX] = sum;
}

// A global table, with no launch.
__global__ void series(float* v) {
  float sum = 0;
  for (float term : inGlobal) sum = sum * v[INDEX] + term; // expect: advice prefer-constant
  v[INDEX] = sum;
}

// A table of structs.
__global__ void clip(float* v, const Plane* planes) {
  float x = v[INDEX];
  for (int k = 0; k < 6; ++k)
    x = fminf(x, planes[k].normal * x + planes[k].offset); // expect: advice prefer-constant
  v[INDEX] = x;
}

// Already constant.
__global__ void constantSeries(float* v) {
  float sum = 0;
  for (float term : inConstant) sum = sum * v[INDEX] + term;
  v[INDEX] = sum;
}

// Too large, or of open length.
__global__ void againstAll(float* v, const float* others, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += others[k];
  v[INDEX] = sum;
}

// Lanes differ, blocks differ, and one value is no table.
__global__ void notInStep(float* v, const float* byLane, const float* byBlock, const float* gain) {
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += byLane[(threadIdx.x + k) % 8] * byBlock[blockIdx.x * 8 + k] * *gain;
  v[INDEX] = sum;
}

// The kernel writes the table.
__global__ void rewritten(float* table) {
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += table[k];
  __syncthreads();
  table[threadIdx.x] /= sum;
}

void launch(float* a, float* b, float* c, Plane* planes, int n) {
  float* terms;
  cudaMalloc(&terms, 8 * sizeof(float));
  convolve<5><<<4096, 256>>>(a, b, c);
  polynomial<<<4096, 256>>>(a, terms, 7);
  clip<<<4096, 256>>>(a, planes);
  constantSeries<<<4096, 256>>>(a);
  againstAll<<<4096, 256>>>(a, b, n);
  againstAll<<<4096, 256>>>(a, b, 1 << 20);
  notInStep<<<4096, 256>>>(a, b, c, terms);
  rewritten<<<1, 32>>>(a);
}
