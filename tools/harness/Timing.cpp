#include "Timing.h"

#include "Runtime.h"

namespace harness {
namespace {

struct Rounds {
  int warmUp;
  int timed;
};

constexpr Rounds UsualRounds{3, 21}, SlowRounds{0, 5};
constexpr float SlowRoundMs = 250;

class Stopwatch {
public:
  Stopwatch() {
    require(cudaEventCreate(&start_), "creating an event");
    require(cudaEventCreate(&stop_), "creating an event");
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  float time(const std::function<void()>& job) {
    // This empties L2, and keeps the GPU busy while the host submits the job.
    require(cudaMemsetAsync(filler_.get(), 0, fillerBytes_), "emptying the L2 cache");
    require(cudaEventRecord(start_), "recording an event");
    job();
    require(cudaEventRecord(stop_), "recording an event");
    require(finishWork(), "a timed run");
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_, stop_), "reading the events");
    return milliseconds;
  }

private:
  size_t fillerBytes_ = 2 * static_cast<size_t>(deviceProperties().l2CacheSize);
  std::shared_ptr<void> filler_ = allocateOnDevice(fillerBytes_);
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

} // namespace

std::vector<std::vector<float>> timeInTurns(const std::vector<std::function<void()>>& jobs) {
  Stopwatch stopwatch;
  // The first round loads the kernels and is never counted.
  float firstRoundMs = 0;
  for (const auto& job : jobs)
    firstRoundMs += stopwatch.time(job);

  const Rounds rounds = firstRoundMs > SlowRoundMs ? SlowRounds : UsualRounds;
  std::vector<std::vector<float>> times(jobs.size());
  for (int round = -rounds.warmUp; round < rounds.timed; ++round)
    for (size_t i = 0; i < jobs.size(); ++i) {
      const float milliseconds = stopwatch.time(jobs[i]);
      if (round >= 0) times[i].push_back(milliseconds);
    }
  return times;
}

} // namespace harness
