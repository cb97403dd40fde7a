// Clang can crash on broken code, and leaks by design. A process for each unit confines both: it writes its
// answer to a pipe and exits without running destructors, and the parent drains all the pipes with poll().
#include "driver/Workers.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace cudalint {
namespace {

/// Deep templates and long expressions recurse deeply. Pages that are never touched cost nothing.
constexpr unsigned kStackBytes = 512U << 20;

struct Worker {
  size_t task = 0;
  pid_t process = 0;
  int pipe = -1;
  std::string answer;
};

llvm::Error systemError(const llvm::Twine& what) {
  return llvm::createStringError(what + ": " + llvm::sys::StrError());
}

/// Ctrl-C reaches the workers by itself; this covers a signal sent to the parent alone.
void dieWith(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

[[noreturn]] void serve(int pipe, llvm::function_ref<std::string()> work) {
  // Standard output is the parent's alone, whatever a library may print.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  fcntl(pipe, F_SETFD, FD_CLOEXEC);
  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  llvm::thread(std::optional(kStackBytes), [&] { out << work(); }).join();
  _exit(out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

llvm::Expected<Worker> start(size_t task, llvm::function_ref<std::string(size_t)> work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return systemError("cannot open a pipe to a worker");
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
    serve(writeEnd, [&] { return work(task); });
  }
  close(writeEnd);
  return Worker{.task = task, .process = child, .pipe = readEnd};
}

/// Reads what is waiting in the pipe. Returns whether more may come.
bool receive(Worker& worker) {
  std::array<char, 1 << 16> buffer;
  const ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, worker.pipe, buffer.data(), buffer.size());
  if (size > 0) worker.answer.append(buffer.data(), size);
  return size > 0;
}

llvm::Expected<std::string> finish(Worker& worker) {
  close(worker.pipe);
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, ::waitpid, worker.process, &status, 0) < 0)
    return systemError("lost the worker");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return llvm::createStringError("the worker was killed, perhaps for lack of memory; try a lower -j");
  if (WIFSIGNALED(status))
    return llvm::createStringError(llvm::Twine("the worker crashed (") + strsignal(WTERMSIG(status)) + ")");
  if (WEXITSTATUS(status) != EXIT_SUCCESS)
    return llvm::createStringError("the worker exited with status " + llvm::Twine(WEXITSTATUS(status)));
  return std::move(worker.answer);
}

/// The index of a worker whose pipe can be read without blocking.
size_t awaitAny(const std::vector<Worker>& workers) {
  std::vector<pollfd> pipes;
  pipes.reserve(workers.size());
  for (const Worker& worker : workers)
    pipes.push_back({.fd = worker.pipe, .events = POLLIN});
  llvm::sys::RetryAfterSignal(-1, ::poll, pipes.data(), pipes.size(), /*timeout=*/-1);
  for (size_t i = 0; i < pipes.size(); ++i)
    if (pipes[i].revents != 0) return i;
  // poll() failed. Blocking on the oldest worker is slower, but as correct.
  return 0;
}

} // namespace

void runInWorkers(size_t count, unsigned jobs, llvm::function_ref<std::string(size_t)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done) {
  // If whoever started this process ignored SIGCHLD, exit statuses would be discarded.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> running;
  size_t next = 0;
  while (next < count || !running.empty()) {
    if (next < count && running.size() < std::max(jobs, 1U)) {
      llvm::Expected<Worker> worker = start(next, work);
      if (worker) {
        running.push_back(std::move(*worker));
        ++next;
      } else if (running.empty()) {
        done(next++, worker.takeError());
      } else {
        // Out of processes or descriptors: carry on with as many as there are.
        llvm::consumeError(worker.takeError());
        jobs = running.size();
      }
      continue;
    }
    const auto ready = running.begin() + awaitAny(running);
    if (receive(*ready)) continue;
    done(ready->task, finish(*ready));
    running.erase(ready);
  }
}

} // namespace cudalint
