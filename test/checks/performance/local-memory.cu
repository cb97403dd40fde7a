#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW(m, r) m[(r) * gridDim.x * blockDim.x + INDEX]

template <typename T, int N>
struct Array {
  T items[N];
  __device__ T& operator[](int i) { return items[i]; }
};

// Data picks the element.
__global__ void votes(const int* m, int* out) {
  int counts[16] = {};
  for (int r = 0; r < 100; ++r) ++counts[ROW(m, r) & 15]; // expect: warning local-memory "64 bytes per thread"
  out[INDEX] = counts[0] - counts[15];
}

// The loop's bound is a parameter.
__global__ void reversed(float* m, int rows) {
  float column[32];
  for (int r = 0; r < rows; ++r) column[r] = ROW(m, r); // expect: warning local-memory "'column'"
  for (int r = 0; r < rows; ++r) ROW(m, r) = column[rows - 1 - r];
}

// Through an accessor.
__global__ void pick(const float* m, const int* which, float* out) {
  Array<float, 64> values;
  for (int r = 0; r < 64; ++r) values[r] = ROW(m, r);
  out[INDEX] = values[which[INDEX]]; // expect: warning local-memory
}

// The stack of a tree walk, with no launch.
__global__ void walk(const int2* children, int* out, int n) {
  if (INDEX >= n) return;
  int stack[64], size = 1, visited = 0;
  stack[0] = INDEX;
  while (size > 0 && size < 63 && visited < 100) {
    int2 next = children[stack[--size]]; // expect: warning local-memory
    if (next.x > 0) stack[size++] = next.x;
    if (next.y > 0) stack[size++] = next.y;
    ++visited;
  }
  out[INDEX] = visited;
}

// Insertion sort in a helper.
__device__ void sort(float* v, int n) {
  for (int i = 1; i < n; ++i) {
    float x = v[i];
    int j = i;
    for (; j > 0 && v[j - 1] > x; --j) v[j] = v[j - 1]; // expect: warning local-memory
    v[j] = x;
  }
}
__global__ void median(const float* m, float* out) {
  float window[25];
  for (int r = 0; r < 25; ++r) window[r] = ROW(m, r);
  sort(window, 25);
  out[INDEX] = window[12];
}

// The thread's index picks the element.
__global__ void byLane(const float* m, float* out) {
  float values[64];
  for (int r = 0; r < 64; ++r) values[r] = ROW(m, r);
  out[INDEX] = values[threadIdx.x % 64]; // expect: warning local-memory
}

// For one read, nvcc picks from 32 registers with comparisons: its stack frame is 0 bytes.
__global__ void readOnce(const float* m, float* out) {
  float values[32];
  for (int r = 0; r < 32; ++r) values[r] = ROW(m, r);
  out[INDEX] = values[threadIdx.x % 32]; // quiet: local-memory
}

// A ring buffer in a long loop.
__global__ void delay(float* m, int rows) {
  float ring[16] = {};
  for (int r = 0; r < rows; ++r) {
    float old = ring[r % 16]; // expect: warning local-memory
    ring[r % 16] = ROW(m, r);
    ROW(m, r) = old;
  }
}

// A register tile: short loops inside a long one.
template <int M, int N>
__global__ void tile(const float* m, float* out, int depth) {
  float sums[M][N] = {};
  for (int k = 0; k < depth; ++k)
    for (int i = 0; i < M; ++i)
      for (int j = 0; j < N; ++j) sums[i][j] += ROW(m, k + i) * ROW(m, k + j);
  for (int i = 0; i < M * N; ++i) ROW(out, i) = sums[i / N][i % N];
}

// A helper's bound is constant once it is inlined.
__device__ float sumOf(const float* v, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += v[i];
  return sum;
}
__global__ void viaHelper(const float* m, float* out) {
  float values[] = {ROW(m, 0), ROW(m, 1), ROW(m, 2), ROW(m, 3), ROW(m, 4)};
  out[INDEX] = sumOf(values, 5);
}

// Range-based loops.
__global__ void ranged(float* m) {
  float values[8];
  int r = 0;
  for (float& x : values) x = ROW(m, r++);
  for (float x : values) ROW(m, --r) = x;
}

// A constant bound, with a guard or a break inside.
__global__ void guarded(float* m, int rows) {
  float column[16];
#pragma unroll
  for (int r = 0; r < 16; ++r)
    if (r < rows) column[r] = ROW(m, r);
#pragma unroll
  for (int r = 0; r < 16; ++r) {
    if (r >= rows) break;
    ROW(m, r) = column[r] * column[0];
  }
}

// Triangular and halving loops unroll too.
__global__ void network(float* m) {
  float v[8];
  for (int r = 0; r < 8; ++r) v[r] = ROW(m, r);
  for (int i = 0; i < 8; ++i)
    for (int j = i + 1; j < 8; ++j) v[i] = fminf(v[i], v[j]);
  for (int step = 4; step > 0; step /= 2)
    for (int i = 0; i < step; ++i) v[i] += v[i + step];
  m[INDEX] = v[0];
}

// A constant table is no array of the thread's.
__global__ void table(int* v) {
  static const int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  v[INDEX] = primes[v[INDEX] & 7];
}

// Two elements are picked by a selection.
__global__ void either(float* m, int side) {
  float pair[2] = {ROW(m, 0), ROW(m, 1)};
  m[INDEX] = pair[side & 1];
}

void launch(float* m, float* out, int* i, int* j, int n) {
  votes<<<1024, 256>>>(i, j);
  if (n <= 32) reversed<<<1024, 256>>>(m, n);
  pick<<<1024, 256>>>(m, i, out);
  median<<<1024, 256>>>(m, out);
  byLane<<<1024, 256>>>(m, out);
  readOnce<<<1024, 256>>>(m, out);
  delay<<<1024, 256>>>(m, n);
  tile<4, 8><<<1024, 256>>>(m, out, n);
  viaHelper<<<1024, 256>>>(m, out);
  ranged<<<1024, 256>>>(m);
  guarded<<<1024, 256>>>(m, n);
  network<<<1024, 256>>>(m);
  table<<<1024, 256>>>(i);
  either<<<1024, 256>>>(m, n);
}
