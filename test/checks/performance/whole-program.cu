// One program under all the default checks, with sizes and buffers that come from main.
// args: --select correctness,performance --ignore memory-leak,uninitialized-global
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdlib.h>

#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
constexpr int kTile = 32, kRows = 8;

// Transpose with 32 x 8 blocks.
template <int Pad>
__global__ void transpose(float* __restrict__ out, const float* __restrict__ in, int width, int height) {
  __shared__ float tile[kTile][kTile + Pad];
  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
#pragma unroll
  for (int j = 0; j < kTile; j += kRows)
    if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  __syncthreads();
  x = blockIdx.y * kTile + threadIdx.x, y = blockIdx.x * kTile + threadIdx.y;
  for (int j = 0; j < kTile; j += kRows)
    if (x < height && y + j < width)
      out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j]; // expect: warning bank-conflict
}

// The loads are strided.
__global__ void gatherTranspose(float* out, const float* in, size_t width, size_t height) {
  const size_t x = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  const size_t y = blockIdx.y * size_t(blockDim.y) + threadIdx.y;
  if (x < height && y < width) out[y * height + x] = in[x * width + y]; // expect: warning uncoalesced-access
}

// A product with a transposed operand.
__global__ void productTransposed(const float* a, const float* bt, float* c, int m, int n, int depth) {
  int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += a[row * depth + k] * bt[col * depth + k]; // expect: warning uncoalesced-access
  c[row * n + col] = sum;
}

// Column-major with leading dimensions, and threadIdx.x on the columns.
__global__ void addColumnMajor(double* a, int lda, const double* b, int ldb, int m, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < m && j < n) a[i + j * lda] += b[i + j * ldb]; // expect: warning uncoalesced-access
}
void add(double* a, int lda, const double* b, int ldb, int m, int n) {
  addColumnMajor<<<dim3(DIV_UP(n, 16), DIV_UP(m, 16)), dim3(16, 16)>>>(a, lda, b, ldb, m, n);
}

// One of three interleaved channels.
__global__ void red(const float* rgb, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = rgb[3 * i]; // expect: warning uncoalesced-access
}

// Points of 16 coordinates.
__global__ void nearest(const float* points, const float* centres, int* labels, int n, int dims, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float best = 1e30f;
  int label = 0;
  for (int c = 0; c < count; ++c) {
    float distance = 0;
    for (int d = 0; d < dims; ++d) {
      float delta = points[i * dims + d] - centres[c * dims + d]; // expect: warning uncoalesced-access
      distance += delta * delta;
    }
    if (distance < best) best = distance, label = c;
  }
  labels[i] = label;
}

// Halves, eight apart.
__global__ void everyEighth(const __half* in, __half* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i * 8]; // expect: warning uncoalesced-access
}

// Three bytes of four.
struct Pixel { uint8_t r, g, b, a; };
__global__ void invert(Pixel* image, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  image[i].r = 255 - image[i].r;
  image[i].g = 255 - image[i].g;
  image[i].b = 255 - image[i].b;
}

// The usual particle update: six of seven fields are read and three stored.
struct Particle { float3 position, velocity; float mass; };
__global__ void integrate(Particle* particles, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i].position.x += particles[i].velocity.x * dt; // expect: warning array-of-structs
  particles[i].position.y += particles[i].velocity.y * dt;
  particles[i].position.z += particles[i].velocity.z * dt;
}

// Copied out, changed and copied back.
__global__ void reweigh(Particle* particles, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Particle p = particles[i];
  p.mass *= 2;
  particles[i] = p; // expect: warning array-of-structs
}

// One of three fields.
struct Point { float x, y, z; };
__global__ void lift(Point* points, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) points[i].z += 1; // expect: warning array-of-structs
}

// A grid of structs, a member function, and a union.
struct Site {
  union { float density; int tag; };
  double flow[3];
  bool isWall;
  __device__ void drain() { density = 0; }
};
__global__ void drain(Site* sites, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) sites[y * width + x].drain(); // expect: warning array-of-structs "density"
}

// Arrays of 32 inside each struct.
struct Bundle { float x[32], y[32], z[32]; };
__global__ void liftBundles(Bundle* bundles, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bundles[i / 32].z[i % 32] += 1;
}

// Tiles with threadIdx.x on the rows.
__global__ void tilesByRows(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32 * 32], bs[32 * 32];
  int tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  for (int t = 0; t < n / 32; ++t) {
    as[ty * 32 + tx] = a[(blockIdx.y * 32 + ty) * n + t * 32 + tx];
    bs[ty * 32 + tx] = b[(blockIdx.x * 32 + ty) * n + t * 32 + tx];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += as[ty * 32 + k] * bs[tx * 32 + k]; // expect: warning bank-conflict
    __syncthreads();
  }
  c[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx] = sum;
}

// A stencil with a halo: the edge lanes load the columns.
__global__ void stencil(const float* in, float* out, int w, int h) {
  __shared__ float s[18][18];
  int tx = threadIdx.x + 1, ty = threadIdx.y + 1, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
  s[ty][tx] = in[y * w + x];
  if (threadIdx.x == 0) s[ty][0] = in[y * w + x - 1], s[ty][17] = in[y * w + x + 16];
  if (threadIdx.y == 0) s[0][tx] = in[(y - 1) * w + x], s[17][tx] = in[(y + 16) * w + x];
  __syncthreads();
  out[y * w + x] = s[ty - 1][tx] + s[ty + 1][tx] + s[ty][tx - 1] + s[ty][tx + 1];
}

// Private histograms merged by atomics.
__global__ void histogram(const uint8_t* in, unsigned* bins, size_t n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(own + in[i], 1);
  __syncthreads();
  atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

// Every hit is counted on one address.
__global__ void countInside(const float2* points, unsigned long long* hits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(hits, hypotf(points[i].x, points[i].y) < 1 ? 1ull : 0ull); // expect: warning atomic-contention
}

// Three ways by remainder.
__global__ void threeWays(float* v, int n, int turns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = v[i];
  for (int k = 0; k < turns; ++k) {
    if (i % 3 == 0) x = __sinf(x) * __expf(x) + sqrtf(x) / (x + 1); // expect: warning warp-divergence
    else x = __cosf(x) * __logf(x) + rsqrtf(x) / (x + 2);
  }
  v[i] = x;
}

template <typename T>
struct Buffer {
  T* data;
  explicit Buffer(size_t n) { cudaMalloc(&data, n * sizeof(T)); }
  ~Buffer() { cudaFree(data); }
  operator T*() const { return data; }
};

int main(int argc, char** argv) {
  const int side = argc > 1 ? atoi(argv[1]) : 2048, n = side * side;
  Buffer<float> a(n * 16), b(n * 16), c(n * 16);
  Buffer<int> labels(n);
  const dim3 tiles(DIV_UP(side, 16), DIV_UP(side, 16)), tile(16, 16);
  const int blocks = DIV_UP(n, 256);
  transpose<0><<<dim3(DIV_UP(side, kTile), DIV_UP(side, kTile)), dim3(kTile, kRows)>>>(a, b, side, side);
  gatherTranspose<<<tiles, tile>>>(a, b, side, side);
  productTransposed<<<tiles, tile>>>(a, b, c, side, side, side);
  red<<<blocks, 256>>>(a, b, n);
  nearest<<<blocks, 256>>>(a, b, labels, n, 16, 8);
  everyEighth<<<blocks, 256>>>(Buffer<__half>(8 * n), Buffer<__half>(n), n);
  invert<<<blocks, 256>>>(Buffer<Pixel>(n), n);
  integrate<<<blocks, 256>>>(Buffer<Particle>(n), 0.1f, n);
  reweigh<<<blocks, 256>>>(Buffer<Particle>(n), n);
  lift<<<blocks, 256>>>(Buffer<Point>(n), n);
  drain<<<tiles, tile>>>(Buffer<Site>(n), side, side);
  liftBundles<<<blocks, 256>>>(Buffer<Bundle>(n), n);
  Buffer<float> p(1026 * 1026), q(1026 * 1026), r(1026 * 1026);
  tilesByRows<<<dim3(32, 32), dim3(32, 32)>>>(p, q, r, 1024);
  stencil<<<dim3(64, 64), tile>>>(p, q, 1026, 1026);
  histogram<<<256, 256>>>(Buffer<uint8_t>(n), Buffer<unsigned>(256), n);
  countInside<<<blocks, 256>>>(Buffer<float2>(n), Buffer<unsigned long long>(1), n);
  threeWays<<<blocks, 256>>>(a, n, 100);
}
