#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

/// A worker that passes either is stopped.
struct WorkerLimits {
  /// Of processor time.
  unsigned seconds = 120;
  /// Zero for each worker's share of the machine's memory.
  unsigned mebibytes = 0;
};

/// `jobs`, or one for each core if that is zero.
unsigned workerCount(unsigned jobs);

/// Runs `work(0)` to `work(count - 1)`, each in a forked process of its own and on a large stack, at most
/// `jobs` at a time. Calls `done` in this process as each ends, with what it returned or with how it died.
/// The calling process must have no other thread that runs.
void runInWorkers(size_t count, unsigned jobs, llvm::function_ref<std::string(size_t)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done,
                  const WorkerLimits& asked = {});

} // namespace cudalint
