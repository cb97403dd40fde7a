#include <type_traits>
#include <variant>

template <class T> __global__ void stage(T* x) {
  extern __shared__ __align__(8) char bytes[];
  reinterpret_cast<volatile T*>(bytes)[threadIdx.x] = x[threadIdx.x]; // expect: error out-of-bounds
}

void visited(std::variant<float*, double*> buffer) {
  std::visit([](auto* x) { stage<<<1, 64, 64 * sizeof(float)>>>(x); }, buffer);
}

template <int Threads> __global__ void tiled(float* x) {
  __shared__ volatile float tile[64];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: error out-of-bounds
}

template <int... Sizes, class Body> void forEachSize(Body body) { (body(std::integral_constant<int, Sizes>()), ...); }

void folded(float* x) {
  forEachSize<32, 64, 128>([&](auto size) { tiled<size()><<<1, size()>>>(x); });
}
