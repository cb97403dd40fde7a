#pragma once

#include "ParsedSource.h"
#include "frontend/host/EvaluateHost.h"

namespace cudalint {

/// Evaluates host code that follows a few declarations, on the same first line.
class HostSource : public ParsedSource {
protected:
  void evaluate(const std::string& text, const HostBudget& budget = {}) {
    parse("__global__ void k(int* p, int n) {} __global__ void peek(const int* p) {} void unknown(); " + text,
          [&](ParsedUnit& unit) {
            HostEvaluation evaluation = evaluateHost({unit, {}}, code.kernels, budget);
            host = std::move(evaluation.model);
            lost = std::move(evaluation.lostLaunches);
          });
    EXPECT_THAT(errors, testing::IsEmpty());
  }

  /// The body of a `main` in which `d` and `e` are device buffers of 1,024 bytes.
  void evaluateMain(const std::string& body, const std::string& before = "") {
    evaluate(before +
             "\nint main(int argc, char** argv) { int *d, *e; cudaMalloc(&d, 1024); cudaMalloc(&e, 1024);\n" +
             body + "\n}");
  }

  std::vector<HostEvent> eventsOf(EventKind kind) const {
    std::vector<HostEvent> found;
    for (const HostTrace& trace : host.traces)
      llvm::copy_if(trace.events, std::back_inserter(found),
                    [&](const HostEvent& event) { return event.kind == kind; });
    return found;
  }

  const Buffer& bufferOf(const BufferPointer& pointer) const {
    return host.buffers.at(pointer.buffer.value());
  }
  const ArgumentField& pointerAt(size_t launch) const { return host.launches.at(launch).arguments.at(0); }
  const Term& numberAt(size_t launch) const { return host.launches.at(launch).arguments.at(1).value; }

  HostModel host;
  std::vector<LostLaunch> lost;
};

} // namespace cudalint
