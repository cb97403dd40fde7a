// PyTorch's CUDA helpers: streams, guards and the current device.
#pragma once

#include "torch_options.h"

#include <cublas_v2.h>

namespace c10 {
namespace cuda {

struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool urgent = false, DeviceIndex = -1);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex), MaybeSetDevice(DeviceIndex),
    device_synchronize();
DeviceIndex current_device(), device_count();

struct CUDAGuard {
  explicit CUDAGuard(__Any = {});
  void set_device(__Any), set_index(DeviceIndex);
};
using OptionalCUDAGuard = CUDAGuard;
using CUDAStreamGuard = CUDAGuard;

} // namespace cuda
} // namespace c10

namespace at {
namespace cuda {

using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
cublasHandle_t getCurrentCUDABlasHandle();
constexpr int warp_size() { return 32; }
template <class Value>
constexpr Value ATenCeilDiv(Value a, Value b) {
  return (a + b - 1) / b;
}

} // namespace cuda
} // namespace at
