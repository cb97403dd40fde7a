// Describes the GPU and times a plain copy on it, or says why there is none.
#include "Answer.h"
#include "Runtime.h"
#include "Timing.h"

using namespace harness;

namespace {

void timeCopy() {
  constexpr size_t Bytes = size_t{512} << 20;
  const auto source = allocateOnDevice(Bytes), target = allocateOnDevice(Bytes);
  require(cudaMemset(source.get(), 0x5a, Bytes), "filling a buffer");
  const auto times = timeInTurns({[&] {
    require(cudaMemcpyAsync(target.get(), source.get(), Bytes, cudaMemcpyDeviceToDevice), "copying");
  }});
  answer("copy-bytes", 2 * Bytes);
  for (float milliseconds : times.front())
    answer("copy-ms", milliseconds);
}

} // namespace

int main() try {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess || devices == 0) {
    answer("absent", cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
    return 0;
  }
  const cudaDeviceProp device = deviceProperties();
  answer("name", device.name);
  answer("arch", "sm_" + std::to_string(device.major * 10 + device.minor));
  answer("l2-bytes", device.l2CacheSize);
  answer("cuda", std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10));
  timeCopy();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
