#include "driver/Workers.h"

#include "driver/Worker.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Threading.h>

#include <chrono>
#include <poll.h>
#include <unistd.h>
#include <vector>

namespace cudalint {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(100);
/// A worker that is blocked uses no processor time, so it gets this many times its limit on the clock.
constexpr unsigned kPatience = 5;

struct Task {
  size_t index = 0;
  Worker worker;
  /// Counted, not timed, so that a suspended laptop or a stopped job adds nothing.
  int64_t ticks = 0;
};

llvm::Error checkLimits(const Task& task, const WorkerLimits& limits) {
  const Worker::Usage usage = task.worker.usage();
  if (usage.residentBytes > uint64_t{limits.mebibytes} << 20)
    return llvm::createStringError("it needs more than " + llvm::Twine(limits.mebibytes) +
                                   " MiB of memory; --memory-limit allows more");
  if (usage.processorSeconds > limits.seconds ||
      task.ticks * kTick > std::chrono::seconds(int64_t{limits.seconds} * kPatience))
    return llvm::createStringError("it takes more than " + llvm::Twine(limits.seconds) +
                                   " s; --timeout allows more");
  return llvm::Error::success();
}

/// In MiB. A quarter is left to everything else; and as few files are large, a small share is overdrawn.
unsigned shareOfMemory(size_t workers) {
  constexpr uint64_t kLeastMebibytes = 1900;
  const uint64_t mebibytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) >> 20;
  return std::max(kLeastMebibytes, mebibytes * 3 / 4 / std::max<size_t>(workers, 1));
}

/// Waits for a tick at most.
std::vector<Task>::iterator firstReadable(std::vector<Task>& tasks) {
  std::vector<pollfd> pipes;
  pipes.reserve(tasks.size());
  for (const Task& task : tasks)
    pipes.push_back({.fd = task.worker.pipe(), .events = POLLIN});
  poll(pipes.data(), pipes.size(), kTick.count());
  return tasks.begin() +
         (llvm::find_if(pipes, [](const pollfd& pipe) { return pipe.revents != 0; }) - pipes.begin());
}

} // namespace

unsigned workerCount(unsigned jobs) {
  return jobs != 0 ? jobs : llvm::hardware_concurrency().compute_thread_count();
}

void runInWorkers(size_t count, unsigned jobs, llvm::function_ref<std::string(size_t)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done,
                  const WorkerLimits& asked) {
  WorkerLimits limits = asked;
  if (limits.mebibytes == 0) limits.mebibytes = shareOfMemory(std::min<size_t>(count, jobs));
  std::vector<Task> running;
  size_t next = 0;
  Clock::time_point lastTick = Clock::now();
  while (next < count || !running.empty()) {
    if (next < count && running.size() < std::max(jobs, 1U)) {
      llvm::Expected<Worker> worker = Worker::start([&] { return work(next); });
      if (worker) {
        running.push_back({next++, std::move(*worker)});
      } else if (running.empty()) {
        done(next++, worker.takeError());
      } else {
        // Out of processes or descriptors: carry on with as many as there are.
        llvm::consumeError(worker.takeError());
        jobs = running.size();
      }
      continue;
    }
    if (const auto ready = firstReadable(running); ready != running.end() && !ready->worker.receive()) {
      done(ready->index, ready->worker.finish());
      running.erase(ready);
    }
    if (Clock::now() - lastTick < kTick) continue;
    lastTick = Clock::now();
    std::erase_if(running, [&](Task& task) {
      ++task.ticks;
      llvm::Error excess = checkLimits(task, limits);
      if (!excess) return false;
      done(task.index, std::move(excess));
      return true;
    });
  }
}

} // namespace cudalint
