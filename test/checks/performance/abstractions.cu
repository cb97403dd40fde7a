// All the default checks see through ranges, generic kernels, launchers and classes.
// args: --select correctness,performance --ignore memory-leak,uninitialized-global
#include <stdlib.h>
#include <vector>

struct Stride {
  int at, step;
  __device__ int operator*() const { return at; }
  __device__ void operator++() { at += step; }
  __device__ bool operator!=(int end) const { return at < end; }
};
struct GridRange {
  int size;
  __device__ Stride begin() const {
    return {int(blockIdx.x * blockDim.x + threadIdx.x), int(blockDim.x * gridDim.x)};
  }
  __device__ int end() const { return size; }
};

// A range-based grid-stride loop.
template <typename T>
__global__ void axpy(int n, T a, const T* x, T* y) {
  for (int i : GridRange{n}) y[i] += a * x[i];
}

// The work is in the host's lambdas.
template <typename Function>
__global__ void forEach(int n, Function function) {
  for (int i : GridRange{n}) function(i);
}
struct Body { double x, y, z, u, v, w; };
void lambdas(Body* bodies, float* v, int n) {
  forEach<<<512, 256>>>(n, [=] __device__(int i) { bodies[i].x += bodies[i].u; }); // expect: warning array-of-structs
  forEach<<<512, 256>>>(n, [=] __device__(int i) { v[16 * i] = i; }); // expect: warning uncoalesced-access
  forEach<<<512, 256>>>(n, [=] __device__(int i) { v[i] = i; });
}

// A variadic launcher.
template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  kernel<<<grid, block>>>(arguments...); // expect: warning block-size "blocks of 50"
}
void viaLauncher(const double* x, double* y, int n) { launch(axpy<double>, (n + 49) / 50, 50, n, 2.0, x, y); }

// Dynamic shared memory behind a conversion operator.
template <typename T>
struct Scratch {
  __device__ operator T*() const {
    extern __shared__ int words[];
    return reinterpret_cast<T*>(words);
  }
};
template <typename T>
__global__ void sum(const T* in, T* out, unsigned n) {
  T* s = Scratch<T>();
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = i < n ? in[i] : 0;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned at = 2 * step * threadIdx.x;
    if (at < blockDim.x) s[at] += s[at + step]; // expect: warning bank-conflict
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void sumAll(const float* in, float* out, int n) {
  sum<<<(n + 255) / 256, 256, 256 * sizeof(float)>>>(in, out, n);
}

// A class holds the sizes and the buffers.
class Solver {
public:
  explicit Solver(int n) : n_(n), input_(n) {
    cudaMalloc(&x_, n * sizeof(float));
    cudaMalloc(&y_, n * sizeof(float));
  }
  void step() {
    cudaMemcpy(x_, input_.data(), n_ * sizeof(float), cudaMemcpyHostToDevice);
    axpy<<<(n_ + kBlock - 1) / kBlock, kBlock>>>(n_, 2.0f, x_, y_);            // expect: warning block-size
  }
private:
  static constexpr int kBlock = 100;
  int n_;
  std::vector<float> input_;
  float *x_, *y_;
};
void solve(int n) {
  Solver solver(n);
  for (int turn = 0; turn < 100; ++turn) solver.step(); // expect: warning transfer-in-loop
}

// Several faults meet at one launch.
int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1 << 20;
  float *x, *y;
  cudaMallocManaged(&x, n * sizeof(float));
  cudaMallocManaged(&y, n * sizeof(float));
  for (int i = 0; i < n; ++i) x[i] = y[i] = 1;
  axpy<<<1, 256>>>(n, 2.0f, x, y); // expect: warning low-parallelism, warning missing-prefetch
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += y[i] != 3; // expect: warning missing-prefetch
  return wrong;
}
