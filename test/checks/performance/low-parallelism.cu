#include <stdlib.h>

// One thread's loop.
__global__ void serial(float* v, size_t n) {
  for (size_t i = 0; i < n; ++i) v[i] += 1;
}

// A grid-stride loop around a functor.
template <typename Function>
__global__ void forEach(int n, Function function) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) function(i);
}
struct Halve {
  float* v;
  __device__ void operator()(int i) const { v[i] /= 2; }
};

// Nested loops, each of them short.
__global__ void clearImage(float* image, int width, int height) {
  for (int y = threadIdx.y; y < height; y += blockDim.y)
    for (int x = threadIdx.x; x < width; x += blockDim.x) image[y * width + x] = 0;
}

// A pointer walks the array.
__global__ void fill(int* first, int n) {
  for (int* last = first + n; first != last;) *first++ = 7;
}

// One block sums an array.
__global__ void total(const float* v, float* sum, int n) {
  float own = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) own += v[i];
  atomicAdd(sum, own);
}

// Sets a few values.
__global__ void setUp(float* v) {
  for (int i = 0; i < 16; ++i) v[i] = i;
}

// Iterates on one value.
__global__ void iterate(float* v, int turns) {
  float x = *v;
  for (int i = 0; i < turns; ++i) x = x * x + 0.25f;
  *v = x;
}

void openSizes(float* v, int* marks, float* sum, int n, int blocks) {
  serial<<<1, 1>>>(v, n);                // expect: warning low-parallelism "one thread works"
  fill<<<1, 1>>>(marks, n);              // expect: warning low-parallelism
  forEach<<<1, 1024>>>(n, Halve{v});     // expect: warning low-parallelism "one block works"
  forEach<<<4, 256>>>(n, Halve{v});      // expect: warning low-parallelism "4 blocks work"
  forEach<<<blocks, 256>>>(n, Halve{v});
  forEach<<<256, 256>>>(n, Halve{v});
  total<<<1, 256>>>(v, sum, (n + 255) / 256);
  setUp<<<1, 1>>>(v);
  iterate<<<1, 1>>>(v, n);
}

int main(int argc, char** argv) {
  const int n = 1 << 24;
  float *v, *sum;
  cudaMalloc(&v, n * sizeof(float));
  cudaMalloc(&sum, sizeof(float));
  clearImage<<<1, dim3(16, 16)>>>(v, 4096, 4096); // expect: warning low-parallelism "65536 elements"
  total<<<1, 512>>>(v, sum, n);                   // expect: warning low-parallelism
  dim3 grid(2), block(128);
  forEach<<<grid, block>>>(argc > 1 ? atoi(argv[1]) : n, Halve{v}); // expect: warning low-parallelism
  forEach<<<1, 256>>>(n, [=] __device__(int i) { v[i] = i; });      // expect: warning low-parallelism
  clearImage<<<1, dim3(16, 16)>>>(v, 64, 64);
  total<<<1, 256>>>(v, sum, 4096);
  serial<<<1, 1>>>(v, 100);
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  forEach<<<device.multiProcessorCount, 256>>>(n, Halve{v});
}
