#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>
#include <sys/types.h>

namespace cudalint {

/// A forked process that does one piece of work on a large stack, and sends back bytes. It does not outlive
/// this object, or this process.
class Worker {
public:
  struct Usage {
    double processorSeconds = 0;
    uint64_t residentBytes = 0;
  };

  /// The calling process must have no other threads.
  static llvm::Expected<Worker> start(llvm::function_ref<std::string()> work);

  Worker(Worker&& other) noexcept { *this = std::move(other); }
  Worker& operator=(Worker&& other) noexcept;
  ~Worker();

  /// To poll for reading.
  int pipe() const { return pipe_; }
  /// Reads what is waiting in the pipe. Returns whether more may come.
  bool receive();
  /// Once nothing more comes: what the work returned, or how the process died.
  llvm::Expected<std::string> finish();
  /// Zeros where the system does not tell.
  Usage usage() const;

private:
  Worker(pid_t process, int pipe) : process_(process), pipe_(pipe) {}

  pid_t process_ = 0;
  int pipe_ = -1;
  std::string answer_;
};

} // namespace cudalint
