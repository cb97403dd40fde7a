// PyTorch's generators, and the state that a kernel seeds cuRAND with.
#pragma once

#include "torch_options.h"

#include <mutex>
#include <tuple>

namespace at {

struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t* ptr;
  };
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t seed, uint64_t offset);

  Payload seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};

struct CUDAGeneratorImpl {
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
  uint64_t current_seed() const;
  std::mutex mutex_;
};

struct Generator {
  std::mutex& mutex() const;
  template <class Implementation>
  Implementation* get() const;
};
template <class Implementation>
Implementation* get_generator_or_default(const optional<Generator>&, const Generator&);
template <class Implementation>
Implementation* check_generator(optional<Generator>);

namespace cuda {
namespace detail {
const Generator& getDefaultCUDAGenerator(DeviceIndex = -1);
} // namespace detail

namespace philox {
C10_HOST_DEVICE inline std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
  return {state.seed_.val, state.offset_.val};
}
} // namespace philox
} // namespace cuda

} // namespace at
