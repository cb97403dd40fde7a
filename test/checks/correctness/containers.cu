// Host facts flow through classes, smart pointers, std::vector and Thrust.
// args: --select correctness
#include <algorithm>
#include <array>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thrust/device_vector.h>
#include <utility>
#include <vector>

template <class T> class DeviceArray {
public:
  explicit DeviceArray(std::size_t size) : size_(size) {
    if (cudaMalloc(&data_, bytes()) != cudaSuccess) throw std::runtime_error("no memory");
  }
  DeviceArray(DeviceArray && other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {
  }
  ~DeviceArray() { cudaFree(data_); }
  operator T*() const { return data_; }
  std::size_t bytes() const { return size_ * sizeof(T); }
private:
  T* data_ = nullptr;
  std::size_t size_;
};
struct CudaFree {
  void operator()(void* p) const { cudaFree(p); }
};
template <class T> std::unique_ptr<T[], CudaFree> makeManaged(std::size_t n) {
  T* p;
  cudaMallocManaged(&p, n * sizeof(T));
  return std::unique_ptr<T[], CudaFree>(p);
}
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), int items, Arguments&&... arguments) {
  kernel<<<(items + 63) / 64, 64>>>(std::forward<Arguments>(arguments)...);
}
__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void clear(float* v, int n) {
  if (globalX() < n) v[globalX()] = 0;
}

// A buffer class, a variadic launcher, and one element too few.
__global__ void pastArray(float* v, int n) {
  if (globalX() < n) v[globalX() + 1] = 0; // expect: error out-of-bounds
}
void runPastArray(int n) {
  DeviceArray<float> v(n);
  launch(pastArray, n, v, n);
}

// The buffer is moved into a struct, and has the extra element.
__global__ void insideArray(float* v, int n) {
  if (globalX() < n) v[globalX() + 1] = 0; // quiet: out-of-bounds
}
struct Solver {
  int cells;
  DeviceArray<float> faces;
  Solver(int n, DeviceArray<float> buffer) : cells(n), faces(std::move(buffer)) {}
  void step() { launch(insideArray, cells, faces, cells); }
};
void runSolver(int n) { Solver(n, DeviceArray<float>(n + 1)).step(); }

// A vector's data goes to a kernel.
void vectorToKernel(const std::vector<float>& v) {
  clear<<<1, 64>>>(const_cast<float*>(v.data()), 64); // expect: error wrong-memory-space
}

// A vector with a managed allocator may go to a kernel.
template <class T> struct ManagedAllocator {
  using value_type = T;
  T* allocate(std::size_t n) { return makeManaged<T>(n).release(); }
  void deallocate(T* p, std::size_t) { cudaFree(p); }
};
void managedVector() {
  std::vector<float, ManagedAllocator<float>> v(64);
  clear<<<1, 64>>>(v.data(), v.size()); // quiet: wrong-memory-space
  cudaDeviceSynchronize();
}

// A vector's size counts elements.
void sizeForBytes(const std::vector<int>& host) {
  DeviceArray<int> device(host.size());
  cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice); // expect: error copy-size
}

// sizeof does measure a std::array.
void sizeOfArray() {
  std::array<int, 100> host{};
  DeviceArray<int> device(host.size());
  cudaMemcpy(device, host.data(), sizeof(host), cudaMemcpyHostToDevice); // quiet: copy-size
}

// The target is an empty vector.
void emptyTarget() {
  std::vector<int> host;
  DeviceArray<int> device(100);
  cudaMemcpy(host.data(), device, device.bytes(), cudaMemcpyDeviceToHost); // expect: error copy-size
}

// Vectors that grow by resize, push_back and insert.
void grown() {
  std::vector<int> resized, pushed{1, 2}, inserted(1);
  DeviceArray<int> device(100);
  resized.resize(100);
  for (int i = 2; i < 100; ++i) pushed.push_back(i);
  inserted.insert(inserted.end(), 99, 0);
  cudaMemcpy(&resized[0], device, device.bytes(), cudaMemcpyDeviceToHost); // quiet: copy-size
  cudaMemcpy(device, pushed.data(), device.bytes(), cudaMemcpyHostToDevice); // quiet: copy-size
  cudaMemcpy(device, &inserted.front(), device.bytes(), cudaMemcpyHostToDevice); // quiet: copy-size
}

// A Thrust vector is too short.
__global__ void pastThrust(float* v, int n) {
  if (globalX() < n) v[globalX()] = 0; // expect: error out-of-bounds
}
void runPastThrust() {
  thrust::device_vector<float> v(100);
  pastThrust<<<2, 64>>>(thrust::raw_pointer_cast(v.data()), 128);
}

// The host may index a Thrust vector.
float readsThrust() {
  thrust::device_vector<float> v(64);
  clear<<<1, 64>>>(v.data().get(), v.size()); // quiet: wrong-memory-space
  return v[0]; // quiet: wrong-memory-space, missing-sync
}

// An exception refuses sizes that do not divide.
void throwsOtherwise(float* v, int n) {
  if (n % 64) throw std::invalid_argument("size " + std::to_string(n));
  clear<<<n / 64, 64>>>(v, n); // quiet: incomplete-coverage
}

// A pair from a helper holds the geometry.
std::pair<dim3, dim3> geometry(int n) { return {dim3(n / 64), dim3(64)}; }
void fromPair(float* v, int n) {
  const auto [grid, block] = geometry(n);
  clear<<<grid, block>>>(v, n); // expect: error incomplete-coverage
}

// An algorithm reads managed memory at once.
float accumulatesAtOnce() {
  const auto v = makeManaged<float>(64);
  clear<<<1, 64>>>(v.get(), 64);
  return std::accumulate(v.get(), v.get() + 64, 0.0f); // expect: error missing-sync
}

// An algorithm writes device memory.
void fillsDevice() {
  DeviceArray<float> v(64);
  std::fill_n(static_cast<float*>(v), 64, 1.0f); // expect: error wrong-memory-space
}

// Managed memory in a smart pointer is printed at once.
void printsAtOnce() {
  const auto v = makeManaged<float>(64);
  clear<<<1, 64>>>(v.get(), 64);
  std::cout << v[0] << '\n'; // expect: error missing-sync
}

// A smart pointer to host memory goes to a kernel.
void uniqueToKernel() {
  const auto v = std::make_unique<float[]>(64);
  clear<<<1, 64>>>(v.get(), 64); // expect: error wrong-memory-space
}
