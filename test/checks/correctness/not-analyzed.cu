// Silence must mean that a kernel was examined.
// args: --select correctness

// A parameter's type is unknown.
__global__ void unknownType(Missing* v) { v[threadIdx.x] = 0; } // status: skipped // expect: warning not-analyzed

// A callee does not compile.
__device__ float broken(float x) { return x * undeclared; }
__global__ void callsBroken(float* v) { v[threadIdx.x] = broken(1); } // status: skipped // expect: warning not-analyzed

// Its neighbours' errors do not hide this kernel's race.
__global__ void neighbour(int* v) { *v += threadIdx.x; } // quiet: not-analyzed // expect: error data-race
void runNeighbour(int* v) { neighbour<<<1, 32>>>(v); }

// A function from another file gets shared memory, and may hold a barrier.
extern __device__ void exchange(float* scratch);
__global__ void callsUnseen(float* v) { // status: partial
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  exchange(s);
  v[threadIdx.x] = s[63 - threadIdx.x]; // quiet: data-race
}
void runCallsUnseen(float* v) { callsUnseen<<<1, 64>>>(v); }

// Register-only assembly is an unknown value and no more.
__global__ void registersOnly(float* v) { // quiet: not-analyzed
  asm("tanh.approx.f32 %0, %0;" : "+f"(v[threadIdx.x]));
}
void runRegistersOnly(float* v) { registersOnly<<<1, 64>>>(v); }

// Library calls with no bearing on other threads.
__global__ void library(double* v, cudaTextureObject_t texture) { // quiet: not-analyzed
  double s, c;
  sincos(v[threadIdx.x], &s, &c);
  v[threadIdx.x] = erfinv(s) + pow(c, 1.5) + tex2D<float>(texture, s, c) + clock64();
  if (isnan(s)) printf("%u\n", threadIdx.x);
  __nanosleep(10);
}
void runLibrary(double* v, cudaTextureObject_t texture) { library<<<1, 64>>>(v, texture); }

// A long loop is sampled.
__global__ void longLoop(float* v) { // quiet: not-analyzed
  float x = v[threadIdx.x];
  for (long turn = 0; turn < 4000000000; ++turn) x = x * x + 0.1f;
  v[threadIdx.x] = x;
}
void runLongLoop(float* v) { longLoop<<<1, 64>>>(v); }

// Loops that end when the data says so.
__global__ void findRoots(const int* parent, const char* text, int* out) { // quiet: not-analyzed
  int node = threadIdx.x, length = 0;
  while (parent[node] != node) node = parent[node];
  while (text[length]) ++length;
  out[threadIdx.x] = node + length;
}
void runFindRoots(const int* parent, const char* text, int* out) { findRoots<<<1, 64>>>(parent, text, out); }

// Recursion of a bounded depth.
__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
__global__ void recursive(int* v) { v[threadIdx.x] = gcd(threadIdx.x, 12); } // quiet: not-analyzed
void runRecursive(int* v) { recursive<<<1, 64>>>(v); }

// A call through a table of pure functions.
__device__ float negated(float x) { return -x; }
__device__ float halved(float x) { return x / 2; }
__device__ float (*const operations[])(float) = {negated, halved};
__global__ void throughTable(float* v, int op) {
  v[threadIdx.x] = operations[op](v[threadIdx.x]); // quiet: not-analyzed
}
void runThroughTable(float* v, int op) { throughTable<<<1, 64>>>(v, op); }

// A template that nothing instantiates is tried with plausible arguments.
template <class T, int Width = 4> __global__ void neverUsed(T* v, int n) { // quiet: not-analyzed
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i] *= Width;
}

// No plausible argument has these members.
template <class Traits> __global__ void needsTraits(typename Traits::Value* v) { // status: skipped // expect: warning not-analyzed
  v[threadIdx.x] = Traits::zero();
}
