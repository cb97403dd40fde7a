// Clang can crash on broken code, and leaks by design. A process of its own confines both: it writes its
// answer to a pipe and exits without running destructors.
#include "driver/Worker.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalint {
namespace {

/// Deep templates and long expressions recurse deeply. Pages that are never touched cost nothing.
constexpr unsigned kStackBytes = 512U << 20;
[[maybe_unused]] constexpr int kHeapStepBytes = 16 << 20;

llvm::Error systemError(const llvm::Twine& what) {
  return llvm::createStringError(what + ": " + llvm::sys::StrError());
}

/// Ctrl-C reaches the workers by itself; this covers a signal sent to the parent alone.
void dieWith(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

[[noreturn]] void serve(int pipe, llvm::function_ref<std::string()> work) {
  // Standard output is the parent's alone, whatever a library may print.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  fcntl(pipe, F_SETFD, FD_CLOEXEC);
#ifdef __GLIBC__
  // A thread's own arena grows a page at a time, which costs a parse thousands of system calls.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, kHeapStepBytes);
  mallopt(M_MMAP_THRESHOLD, kHeapStepBytes);
#endif
  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  llvm::thread(std::optional(kStackBytes), [&] { out << work(); }).join();
  _exit(out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

} // namespace

llvm::Expected<Worker> Worker::start(llvm::function_ref<std::string()> work) {
  // If whoever started this process ignored SIGCHLD, exit statuses would be discarded.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return systemError("cannot open a pipe to a worker");
  const auto [readEnd, writeEnd] = ends;
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) {
    llvm::Error error = systemError("cannot start a worker");
    close(readEnd);
    close(writeEnd);
    return error;
  }
  if (child == 0) {
    dieWith(parent);
    close(readEnd);
    serve(writeEnd, work);
  }
  close(writeEnd);
  return Worker(child, readEnd);
}

Worker& Worker::operator=(Worker&& other) noexcept {
  std::swap(process_, other.process_);
  std::swap(pipe_, other.pipe_);
  std::swap(answer_, other.answer_);
  return *this;
}

Worker::~Worker() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  llvm::consumeError(finish().takeError());
}

bool Worker::receive() {
  std::array<char, 1 << 16> buffer;
  const ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, pipe_, buffer.data(), buffer.size());
  if (size > 0) answer_.append(buffer.data(), size);
  return size > 0;
}

llvm::Expected<std::string> Worker::finish() {
  close(pipe_);
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, ::waitpid, std::exchange(process_, 0), &status, 0) < 0)
    return systemError("lost the worker");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return llvm::createStringError("the worker was killed, perhaps for lack of memory; try a lower -j");
  if (WIFSIGNALED(status))
    return llvm::createStringError(llvm::Twine("the worker crashed (") + strsignal(WTERMSIG(status)) + ")");
  if (WEXITSTATUS(status) != EXIT_SUCCESS)
    return llvm::createStringError("the worker exited with status " + llvm::Twine(WEXITSTATUS(status)));
  return std::move(answer_);
}

Worker::Usage Worker::usage() const {
  // Counted from the field after the program's name, which may hold spaces.
  constexpr size_t kUserTicks = 11;
  constexpr size_t kSystemTicks = 12;
  constexpr size_t kResidentPages = 21;
  const auto line = llvm::MemoryBuffer::getFileAsStream("/proc/" + llvm::Twine(process_) + "/stat");
  llvm::SmallVector<llvm::StringRef, 64> fields;
  if (line) llvm::SplitString((*line)->getBuffer().rsplit(')').second, fields);
  const auto number = [&](size_t index) {
    uint64_t value = 0;
    return index < fields.size() && llvm::to_integer(fields[index], value, /*Base=*/10) ? value : 0;
  };
  return {static_cast<double>(number(kUserTicks) + number(kSystemTicks)) /
              static_cast<double>(sysconf(_SC_CLK_TCK)),
          number(kResidentPages) * sysconf(_SC_PAGESIZE)};
}

} // namespace cudalint
