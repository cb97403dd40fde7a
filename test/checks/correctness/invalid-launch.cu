// Launches that the GPU refuses.
// args: --select invalid-launch
#include <stdlib.h>

__global__ void work(int n) {} // status: partial
__global__ void __launch_bounds__(128) bounded() {}
__global__ void staged(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = 0;
}

// Each dimension is allowed, and their product is not.
void square() { work<<<1, dim3(64, 32)>>>(0); } // expect: error invalid-launch

// The largest block.
void largest() { work<<<1, dim3(16, 16, 4)>>>(0); } // quiet: invalid-launch

// A block is at most 64 deep.
void deep() { work<<<1, dim3(1, 1, 128)>>>(0); } // expect: error invalid-launch

// Grid and block are swapped, with constants.
void swapped() { work<<<256, (1 << 20) / 256>>>(1 << 20); } // expect: error invalid-launch

// Grid and block are swapped, with a size that is not known.
void swappedUnknown(int n) {
  const int threads = 256, blocks = (n + threads - 1) / threads;
  work<<<threads, blocks>>>(n); // expect: warning invalid-launch
}

// A block size that is merely unknown.
void unknown(int rows, int cols) { work<<<rows, cols>>>(cols); } // quiet: invalid-launch

// A stated bound lets the block grow too large.
void looseBound(int cols) {
  if (cols <= 4096) work<<<1, cols>>>(cols); // expect: error invalid-launch
}

// The block is capped.
void capped(int cols) {
  if (cols <= 4096) work<<<1, min(cols, 1024)>>>(cols); // quiet: invalid-launch
}

// The block doubles until it covers a row of 1500.
void doubled() {
  int threads = 32;
  while (threads < 1500) threads <<= 1;
  work<<<1, threads>>>(1500); // expect: error invalid-launch
}

// One case of a switch is too large.
template <int Threads> void launchWith() { work<<<1, Threads>>>(0); } // expect: error invalid-launch
void dispatch(int width) {
  switch (width) {
  case 1024: return launchWith<256>();
  case 8192: return launchWith<2048>();
  }
}

// The grid's y holds only 65535.
void tall() { work<<<dim3(1, 70000), 32>>>(0); } // expect: error invalid-launch

// The grid's x holds far more.
void wide() { work<<<dim3(70000, 65535), 32>>>(0); } // quiet: invalid-launch

// A long y is launched in slices.
void sliced() {
  for (int done = 0; done < 200000; done += 65535)
    work<<<dim3(1, min(65535, 200000 - done)), 32>>>(done); // quiet: invalid-launch
}

// The division leaves no block.
void empty() { work<<<100 / 256, 256>>>(100); } // expect: error invalid-launch

// A third dimension of zero.
void flat() { work<<<dim3(4, 4, 0), 32>>>(0); } // expect: error invalid-launch

// More threads than the kernel's own bound.
void pastBound() { bounded<<<1, dim3(16, 16)>>>(); } // expect: error invalid-launch

// Fewer threads than the kernel's own bound.
void underBound() { bounded<<<1, 64>>>(); } // quiet: invalid-launch

// The opt-in names another instantiation.
template <int Stages> __global__ void pipelined() {}
void otherInstance() {
  cudaFuncSetAttribute(pipelined<2>, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000);
  pipelined<3><<<1, 64, 80000>>>(); // expect: error invalid-launch
}

// The opt-in is smaller than the request.
__global__ void cramped() {}
void smallOptIn() {
  cudaFuncSetAttribute(cramped, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  cramped<<<1, 64, 70000>>>(); // expect: error invalid-launch
}

// The opt-in is made once, by a function that runs earlier.
__global__ void prepared() {}
void prepare() {
  cudaFuncSetAttribute((const void*)prepared, cudaFuncAttributeMaxDynamicSharedMemorySize, 70000);
}
void afterPrepare() { prepared<<<1, 64, 70000>>>(); } // quiet: invalid-launch

// The runtime chooses the block.
void byOccupancy(int n) {
  int grid = 0, block = 0;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, work);
  work<<<grid, block>>>(n); // quiet: invalid-launch
}

// A launch through a configuration struct.
void extended() {
  cudaLaunchConfig_t config{};
  config.gridDim = 4;
  config.blockDim = {48, 48, 1};
  cudaLaunchKernelEx(&config, work, 0); // expect: error invalid-launch
}

// A default from the environment.
void fromEnvironment() {
  const char* text = getenv("THREADS");
  work<<<1, text ? atoi(text) : 2048>>>(0); // expect: error invalid-launch
}

// The request is compared with what the device reports.
void askedDevice(float* v, int bins) {
  if (bins > 100000) return;
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (bins * sizeof(float) <= device.sharedMemPerBlock)
    staged<<<device.multiProcessorCount, device.maxThreadsPerBlock, bins * sizeof(float)>>>(v); // quiet: invalid-launch
}

// The opt-in is made in a helper, where it is needed.
__global__ void roomy() {}
template <class Kernel> void allowShared(Kernel* kernel, size_t bytes) {
  if (bytes > 48 * 1024) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}
void optedIn() {
  allowShared(roomy, 64 << 10);
  roomy<<<1, 64, 64 << 10>>>(); // quiet: invalid-launch
}

// More than 48 KiB of shared memory without opting in.
void noOptIn(float* v) { staged<<<1, 64, 64 << 10>>>(v); } // expect: error invalid-launch

// Static and dynamic shared memory count together.
__global__ void mixed(float* v) {
  __shared__ float fixed[8192];
  fixed[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = fixed[threadIdx.x];
}
void together(float* v) { mixed<<<1, 64, 20000>>>(v); } // expect: error invalid-launch

// A quotient that is capped at the largest block is meant for the block.
void blockForEachRow(int rows, int cells) {
  const int columns = cells / rows;
  work<<<rows, columns < 1024 ? columns : 1024>>>(columns); // quiet: invalid-launch
}
