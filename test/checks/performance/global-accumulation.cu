#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define WIDTH (gridDim.x * blockDim.x)

struct Matrix {
  float* cells;
  int cols;
  __device__ float& operator()(int r, int c) const { return cells[r * cols + c]; }
};

// Spelled out, after a store of zero.
__global__ void spelledOut(const float* m, float* sums, int rows) {
  sums[INDEX] = 0;
  for (int r = 0; r < rows; ++r)
    sums[INDEX] = sums[INDEX] + m[r * WIDTH + INDEX]; // expect: warning global-accumulation
}

// Through an accessor.
__global__ void product(Matrix a, Matrix b, Matrix c) {
  int row = blockIdx.y, col = INDEX;
  for (int k = 0; k < a.cols; ++k) c(row, col) += a(row, k) * b(k, col); // expect: warning global-accumulation
}

// A maximum, through a reference, in a while loop.
template <typename T>
__global__ void largest(const T* m, T* out, int rows) {
  T& best = out[INDEX];
  while (rows--) best = max(best, m[rows * WIDTH + INDEX]); // expect: warning global-accumulation
}

// In a helper that the loop calls.
__device__ void addTo(float* total, float x) { *total += x; }
__global__ void viaHelper(const float* m, float* sums) {
  for (int r = 0; r < 64; ++r)
    addTo(sums + INDEX, m[r * WIDTH + INDEX]); // expect: warning global-accumulation "'sums"
}

// A field of a struct.
struct Force { float x, y; };
__global__ void attract(const float* at, Force* forces, int n) {
  for (int j = 0; j < n; ++j)
    if (j != INDEX) forces[INDEX].x += 1 / (at[j] - at[INDEX]); // expect: warning global-accumulation
}

// Short loops that nest.
__global__ void convolve(const float* in, float* out, int width) {
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx) out[INDEX] += in[dy * width + INDEX + dx]; // expect: warning global-accumulation
}

// A sparse row, whose length is data; no launch.
__global__ void sparse(const int* starts, const int* cols, const float* values, const float* x, float* y,
                       int n) {
  int row = INDEX;
  if (row >= n) return;
  for (int k = starts[row]; k < starts[row + 1]; ++k)
    y[row] += values[k] * x[cols[k]]; // expect: warning global-accumulation
}

// Counted under a condition on data.
__global__ void countAbove(const float* m, int* counts, int rows) {
  for (int r = 0; r < rows; ++r)
    if (m[r * WIDTH + INDEX] > 0) counts[INDEX]++; // expect: warning global-accumulation
}

// The inner loop of a grid-stride loop.
__global__ void strided(const float* m, float* sums, int rows, int cols) {
  for (int c = INDEX; c < cols; c += WIDTH)
    for (int r = 0; r < rows; ++r) sums[c] += m[r * cols + c]; // expect: warning global-accumulation
}

// In a register.
__global__ void inRegister(const float* m, float* sums, int rows) {
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += m[r * WIDTH + INDEX];
  sums[INDEX] += sum;
}

// Each turn has its own element.
__global__ void movesOn(const float* x, float* y, int n) {
  for (int i = INDEX; i < n; i += WIDTH) y[i] += x[i];
}

// Each turn reads the element before.
__global__ void running(float* m, int rows) {
  for (int r = 1; r < rows; ++r) m[r * WIDTH + INDEX] += m[(r - 1) * WIDTH + INDEX];
}

// Data picks the element.
__global__ void tally(const int* m, int* bins, int rows) {
  for (int r = 0; r < rows; ++r) bins[m[r * WIDTH + INDEX] * WIDTH + INDEX]++;
}

// Other threads read it between the turns.
__global__ void fold(float* v) {
  for (int step = 128; step > 0; step /= 2) {
    if (threadIdx.x < step) v[INDEX] += v[INDEX + step];
    __syncthreads();
  }
}

// The compiler keeps it in a register.
__global__ void restricted(const float* __restrict__ m, float* __restrict__ sums, int rows) {
  for (int r = 0; r < rows; ++r) sums[INDEX] += m[r * WIDTH + INDEX];
}

// Shared memory, and two turns.
__global__ void brief(const float* m, float* sums, int rows) {
  __shared__ float own[256];
  own[threadIdx.x] = 0;
  for (int r = 0; r < rows; ++r) own[threadIdx.x] += m[r * WIDTH + INDEX];
  for (int k = 0; k < 2; ++k) sums[INDEX] += own[threadIdx.x] * m[k * WIDTH + INDEX];
}

void launch(float* a, float* b, float* c, int* i, int* j, Force* forces, int n) {
  spelledOut<<<64, 256>>>(a, b, n);
  product<<<dim3(4, 1024), 256>>>({a, 1024}, {b, 1024}, {c, 1024});
  largest<<<64, 256>>>(i, j, n);
  viaHelper<<<64, 256>>>(a, b);
  attract<<<64, 256>>>(a, forces, 64 * 256);
  convolve<<<64, 256>>>(a, b, n);
  countAbove<<<64, 256>>>(a, i, n);
  strided<<<64, 256>>>(a, b, n, n);
  inRegister<<<64, 256>>>(a, b, n);
  movesOn<<<64, 256>>>(a, b, n);
  running<<<64, 256>>>(a, n);
  tally<<<64, 256>>>(i, j, n);
  fold<<<64, 256>>>(a);
  restricted<<<64, 256>>>(a, b, n);
  brief<<<64, 256>>>(a, b, n);
}

// The compiler can tell two fields of one element apart, and nothing else in the loop is global.
__global__ void fieldsAlone(Force* forces, const float* in, int n) {
  __shared__ float pulls[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  pulls[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (i >= n) return;
  for (int j = 0; j < 256; ++j) {
    forces[i].x += pulls[j];
    forces[i].y -= pulls[j];
  }
}
void launchFieldsAlone(Force* forces, const float* in, int n) { fieldsAlone<<<(n + 255) / 256, 256>>>(forces, in, n); }
