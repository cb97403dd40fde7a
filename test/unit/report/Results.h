// Results to print, made without running the analysis.
#pragma once

#include "gpu/Transactions.h"
#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

namespace cudalint {

inline constexpr const char* kFile = "/project/t.cu";

/// Only `kFile` can be read, and holds `source`.
inline OutputOptions optionsWith(const std::string& source) {
  return {.workingDirectory = "/project", .readSource = [source](llvm::StringRef path) {
            return path == kFile ? std::optional(source) : std::nullopt;
          }};
}

inline Range rangeOf(unsigned line, unsigned column, unsigned endColumn) {
  return {{kFile, line, column}, line, endColumn};
}

inline Finding findingAt(const Range& range) {
  return {.check = "bank-conflict", .range = range, .kernel = "k", .message = "slow"};
}

/// A load by a whole warp, whose lanes are `stride` bytes apart.
inline AccessReport stridedLoad(MemorySpace space, unsigned bytes, int64_t stride, const std::string& text) {
  AccessReport access{
      .range = rangeOf(2, 1, 5), .text = text, .space = space, .bytes = bytes, .requestsPerWarp = 1};
  gpu::WarpRequest request{.active = UINT32_MAX, .bytes = bytes};
  access.sample.active = request.active;
  for (unsigned lane = 0; lane < gpu::kWarpSize; ++lane)
    request.addresses[lane] = access.sample.offsets[lane] = lane * stride;
  const gpu::RequestCost cost = space == MemorySpace::Shared ? gpu::wavefrontsOf(request, true)
                                : space == MemorySpace::Global
                                    ? gpu::sectorsOf(request)
                                    : gpu::RequestCost{distinctAddressesOf(request), 1};
  access.perRequest = cost.actual;
  access.ideal = cost.ideal;
  return access;
}

inline KernelReport kernelWith(std::vector<AccessReport> accesses) {
  return {.name = "k",
          .position = {kFile, 1, 17},
          .architecture = 80,
          .launch = LaunchReport{.position = {kFile, 3, 1}, .grid = {4}, .block = {256}},
          .accesses = std::move(accesses)};
}

} // namespace cudalint
