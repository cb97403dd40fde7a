// The members of a class stay apart when a missing header leaves it without a layout.
// args: --select correctness
#include <absent/window.h>
#include <vector>

__global__ void clear(long* v) { v[threadIdx.x] = 0; }

struct View {
  Window window;
  std::vector<long> handles;
};

struct Viewer : View {
  Surface surface;
  long* deviceHandles;
  long* deviceScratch;

  void upload(unsigned count) {
    cudaMalloc((void**)&deviceHandles, count * sizeof(long));
    cudaMalloc((void**)&deviceScratch, count * sizeof(long));
    cudaMemcpy(deviceHandles, handles.data(), count * sizeof(long), cudaMemcpyHostToDevice);
  }
};

struct Canvas {
  Surface surface;
  std::vector<long> pixels;
  long* devicePixels;

  void upload(unsigned count) {
    cudaMalloc((void**)&devicePixels, count * sizeof(long));
    cudaMemcpy(devicePixels, pixels.data(), count * sizeof(long), cudaMemcpyHostToDevice);
    devicePixels[0] = 1; // expect: error wrong-memory-space "the host writes"
  }
};
