// The program of one pair. Each side is checked in a process of its own, since a fault on the device spoils
// every later CUDA call.
#include "Answer.h"
#include "Runtime.h"
#include "Timing.h"
#include "Trial.h"

using namespace harness;

namespace {

Trial prepare(Side side, const TrialOptions& options) {
  Trial trial(options);
  describeSide(trial, side);
  trial.requireComplete();
  require(finishWork(), "preparing the workload");
  return trial;
}

void check(Side side, const TrialOptions& options) {
  const Trial trial = prepare(side, options);
  // A crash between this answer and the next is the launcher's doing.
  answer("launching", "");
  trial.launch();
  const cudaError_t status = finishWork();
  answer("launched", "");
  answer("fault", status == cudaSuccess ? trial.findFault() : cudaGetErrorString(status));
}

void answerTimes(const std::string& side, const Trial& trial, const std::vector<float>& times) {
  answer(side + "-useful-bytes", trial.usefulBytes());
  answer(side + "-device-bytes", trial.deviceBytes());
  for (float milliseconds : times)
    answer(side + "-ms", milliseconds);
}

void timeBoth(const TrialOptions& options) {
  const Trial before = prepare(Side::Before, options), after = prepare(Side::After, options);
  const auto times = timeInTurns({[&] { before.launch(); }, [&] { after.launch(); }});
  answerTimes("before", before, times[0]);
  answerTimes("after", after, times[1]);
}

} // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const std::string usage = "arguments: before|after|time SEED SIZE guarded|unguarded";
  if (args.size() != 4) throw std::runtime_error(usage);
  const TrialOptions options{std::stoull(args[1]), std::stoull(args[2]), args[3] == "guarded"};
  if (args[0] == "time")
    timeBoth(options);
  else if (args[0] == "before" || args[0] == "after")
    check(args[0] == "before" ? Side::Before : Side::After, options);
  else
    throw std::runtime_error(usage);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
