// What nvcc accepts and C++ does not is read all the same.
// args: --select correctness

template <class T>
struct Lanes {
  template <int Distance>
  static __device__ T neighbour(const T* staged) { return staged[(threadIdx.x + Distance) % 64]; } // expect: error data-race
};

template <class T>
__global__ void rotate(const T* in, T* out) {
  __shared__ T staged[64];
  staged[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = Lanes<T>::neighbour<33>(staged);
}

__global__ void clear(float* v) { v[threadIdx.x] = 0; } // status: partial

#include <cstddef>

void run(const float* in, float* out) {
  rotate<<<1, 64>>>(in, out);
  const std::array<int, 2> sizes{2048, 1};
  clear<<<sizes[1], sizes[0]>>>(out); // expect: error invalid-launch
}
