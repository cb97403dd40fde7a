// args: --select uncoalesced-access,array-of-structs
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define AT(m, r, c, ld) m[(size_t)(r) * (ld) + (c)]
#define FOR_EACH(i, n) \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

__device__ int threadX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int threadY() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <typename T>
struct View {
  T* data;
  int rows, cols;
  __device__ T& operator()(int r, int c) const { return data[r * cols + c]; }
};

// Every second element is stored.
__global__ void spread(const float* in, float* out, int n) {
  int i = threadX();
  if (i < n) out[2 * i] = in[i]; // expect: warning uncoalesced-access "8 sectors per request where 4 would do"
}

// The stride is a template argument.
template <int Step>
__global__ void decimate(const double* in, double* out, int n) {
  FOR_EACH(i, n) out[i] = in[i * Step]; // expect: warning uncoalesced-access "lanes are 64 bytes"
}

// The stride is a constant that the host passes.
__global__ void channel(const int* in, int* out, int channels, int n) {
  FOR_EACH(i, n) out[i] = in[i * channels]; // expect: warning uncoalesced-access
}

// A thread for each row, through a moved pointer.
__global__ void rowSums(const float* m, float* sums, int rows, int cols) {
  int r = threadX();
  if (r >= rows) return;
  const float* p = m + (size_t)r * cols;
  float sum = 0;
  for (const float* end = p + cols; p != end; ++p) sum += *p; // expect: warning uncoalesced-access
  sums[r] = sum;
}

// threadIdx.x on the rows of an accessor.
__global__ void negateByRows(View<float> m) {
  int r = threadX(), c = threadY();
  if (r < m.rows && c < m.cols) m(r, c) = -m(r, c); // expect: warning uncoalesced-access
}

// The same through a macro, with no launch.
__global__ void fillByRows(float* m, int rows, int cols) {
  int r = threadX(), c = threadY();
  if (r < rows && c < cols) AT(m, r, c, cols) = r + c; // expect: warning uncoalesced-access
}

// Each thread takes a chunk whose length follows from the grid.
__global__ void chunks(float* v, int n) {
  cg::grid_group grid = cg::this_grid();
  int length = (n + grid.size() - 1) / grid.size();
  int first = grid.thread_rank() * length;
  for (int i = first; i < min(n, first + length); ++i) v[i] += 1; // expect: warning uncoalesced-access
}

// A short chunk, stored from a lambda.
__global__ void shortChunks(float* v, int n) {
  auto put = [&](int i) { v[i] = i; }; // expect: warning uncoalesced-access
  for (int k = 0; k < 16; ++k)
    if (threadX() * 16 + k < n) put(threadX() * 16 + k);
}

// A flat index, split so that neighbours differ in the row.
__global__ void splitWrongly(float* m, int rows, int cols) {
  FOR_EACH(i, rows * cols) m[i % rows * cols + i / rows] = i; // expect: warning uncoalesced-access
}

// A volume whose slowest axis is x.
__global__ void volume(float (*v)[128][128]) {
  v[threadX()][threadY()][blockIdx.z] = 1; // expect: warning uncoalesced-access
}

// Rows of a pitched allocation, with threadIdx.x on the rows.
__global__ void pitchedColumns(float* base, size_t pitch, int width, int height) {
  int y = threadX(), x = threadY();
  if (x < width && y < height) ((float*)((char*)base + y * pitch))[x] = 0; // expect: warning uncoalesced-access
}

// A thread for each column.
__global__ void columnSums(const float* m, float* sums, int rows, int cols) {
  int c = threadX();
  if (c >= cols) return;
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += AT(m, r, c, cols);
  sums[c] = sum;
}

// threadIdx.x on the columns of an accessor.
__global__ void negateByColumns(View<float> m) {
  int r = threadY(), c = threadX();
  if (r < m.rows && c < m.cols) m(r, c) = -m(r, c);
}

// Four loads that together use their sectors.
__global__ void sumQuads(const float* in, float* out, int n) {
  FOR_EACH(i, n) out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// The same as a loop over bytes.
__global__ void grey(const unsigned char* rgb, unsigned char* out, int n) {
  FOR_EACH(i, n) {
    int sum = 0;
    for (int c = 0; c < 3; ++c) sum += rgb[3 * i + c];
    out[i] = sum / 3;
  }
}

// Pairs are stored by two statements.
__global__ void interleave(const float* re, const float* im, float* out, int n) {
  FOR_EACH(i, n) {
    out[2 * i] = re[i];
    out[2 * i + 1] = im[i];
  }
}

// A broadcast, a gather and a scatter.
__global__ void permute(const float* in, const int* from, const int* to, const float* gain, float* out,
                        int n) {
  FOR_EACH(i, n) out[to[i]] = gain[blockIdx.x] * in[from[i]];
}

// Misaligned, reversed and swizzled, but packed.
__global__ void shuffled(const float* in, float* out, int n) {
  FOR_EACH(i, n) out[i ^ 5] = in[i + 3] - in[n - 1 - i];
}

// Strides that may well be 1.
__global__ void axpy(const float* x, int incx, float* y, int incy, int n) {
  FOR_EACH(i, n) y[i * incy] += 2 * x[i * incx];
}

// A warp for each row; its leader stores.
__global__ void warpRows(const float* m, float* sums, int cols) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int r = threadX() / 32;
  float sum = 0;
  for (int c = warp.thread_rank(); c < cols; c += warp.size()) sum += AT(m, r, c, cols);
  for (int d = 16; d > 0; d /= 2) sum += warp.shfl_down(sum, d);
  if (warp.thread_rank() == 0) sums[r] = sum;
}

// Blocks of (1,N): threadIdx.y is the lane.
__global__ void upright(float* m, int rows, int cols) {
  if (threadX() < rows && threadY() < cols) AT(m, threadX(), threadY(), cols) = 1;
}

// Wide accesses through a cast.
__global__ void copyWide(const float* in, float* out, int n) {
  FOR_EACH(i, n / 4) *reinterpret_cast<float4*>(out + 4 * i) = *reinterpret_cast<const float4*>(in + 4 * i);
}

// 2 x 2 pooling uses all of both rows.
__global__ void pool(const float* in, float* out, int w, int h) {
  int x = threadX(), y = threadY();
  if (x >= w || y >= h) return;
  float best = 0;
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx) best = fmaxf(best, in[(2 * y + dy) * 2 * w + 2 * x + dx]);
  out[y * w + x] = best;
}

static int blocksFor(int n, int size) { return (n + size - 1) / size; }

void launchLines(float* a, float* b, float* c, double* d, double* e, int* i, int* j, unsigned char* rgb,
                 unsigned char* out, int n, int incx, int incy) {
  const int blocks = blocksFor(n, 256);
  spread<<<blocks, 256>>>(a, b, n);
  decimate<8><<<blocks, 256>>>(d, e, n);
  channel<<<blocks, 256>>>(i, j, 16, n);
  chunks<<<128, 128>>>(a, n);
  shortChunks<<<blocksFor(n, 4096), 256>>>(a, n);
  sumQuads<<<blocks, 256>>>(a, b, n);
  grey<<<blocks, 256>>>(rgb, out, n);
  interleave<<<blocks, 256>>>(a, b, c, n);
  permute<<<blocks, 256>>>(a, i, j, b, c, n);
  shuffled<<<blocks, 256>>>(a, b, n);
  axpy<<<blocks, 256>>>(a, incx, b, incy, n);
  copyWide<<<blocksFor(n, 1024), 256>>>(a, b, n);
}

void launchMatrices(float* a, float* b, int rows, int cols) {
  const dim3 tile(16, 16);
  rowSums<<<blocksFor(rows, 128), 128>>>(a, b, rows, cols);
  columnSums<<<blocksFor(cols, 128), 128>>>(a, b, rows, cols);
  negateByRows<<<dim3(blocksFor(rows, 16), blocksFor(cols, 16)), tile>>>({a, rows, cols});
  negateByColumns<<<dim3(blocksFor(cols, 16), blocksFor(rows, 16)), tile>>>({a, rows, cols});
  splitWrongly<<<1024, 256>>>(a, rows, cols);
  warpRows<<<rows / 4, 128>>>(a, b, cols);
  upright<<<dim3(rows, blocksFor(cols, 128)), dim3(1, 128)>>>(a, rows, cols);
  pool<<<dim3(blocksFor(cols, 16), blocksFor(rows, 16)), tile>>>(a, b, cols, rows);
}

int main() {
  float(*v)[128][128];
  cudaMalloc(&v, 128 * sizeof(*v));
  volume<<<dim3(4, 16, 128), dim3(32, 8)>>>(v);
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 1920 * sizeof(float), 1080);
  pitchedColumns<<<dim3(34, 240), dim3(32, 8)>>>(image, pitch, 1920, 1080);
}
