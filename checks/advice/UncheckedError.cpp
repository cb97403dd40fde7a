#include "checks/CheckContext.h"

namespace cudalint {
namespace {

bool releases(llvm::StringRef function) {
  return function.starts_with("cudaFree") || function.contains("Destroy") || function == "cudaDeviceReset" ||
         function == "cudaGetLastError";
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  std::set<Position> discarded;
  for (const Expression& call : unit.source.discardedErrors) {
    discarded.insert(call.range.begin);
    if (!releases(call.text))
      context.report(call.range,
                     "the result of " + call.text + " is thrown away; compare it with cudaSuccess");
  }
  for (const HostTrace& trace : unit.host.traces) {
    bool isCheckedLater = trace.isUncertain;
    for (const HostEvent& event : llvm::reverse(trace.events)) {
      const bool reportsErrors = event.kind == EventKind::ErrorCheck ||
                                 event.kind == EventKind::Synchronize || event.kind == EventKind::Copy;
      isCheckedLater |= reportsErrors && !discarded.contains(event.range.begin);
      if (event.kind == EventKind::Launch && !isCheckedLater)
        context.report(event.range,
                       "nothing looks at whether this launch failed; check cudaGetLastError() after it",
                       &unit.kernels[unit.host.launches[event.launch].kernel]);
    }
  }
}

const RegisteredCheck kCheck({
    .name = "unchecked-error",
    .group = CheckGroup::Advice,
    .summary = "A runtime call or launch whose error is never looked at",
    .explanation = R"(
CUDA reports a failure only through a return value, and a launch only through `cudaGetLastError`. Fires on a
runtime call whose result is thrown away, and on a launch that no error check or checked synchronisation follows.

Quiet on calls that release resources, and on results that are cast to `void`.
)",
    .badExample = R"(
float* allocate(int n) {
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  return device;
}
)",
    .goodExample = R"(
float* allocate(int n) {
  float* device = nullptr;
  return cudaMalloc(&device, n * sizeof(float)) == cudaSuccess ? device : nullptr;
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
