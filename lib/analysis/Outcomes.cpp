#include "analysis/Outcomes.h"

#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/Executor.h"
#include "analysis/scenarios/AssumedLaunches.h"
#include "analysis/scenarios/Planning.h"

#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

constexpr uint64_t kMostThreadsOfWholeGrid = 1 << 15;
constexpr uint64_t kMostSteps = 2'000'000;
constexpr uint64_t kMostStepsOfLoneBlock = 12'000'000;
constexpr size_t kSampleSize = 512;

/// Memory keeps bare words. This tells which of them start a floating-point number, and which are totals.
class WriteRecorder : public Observer {
public:
  explicit WriteRecorder(const Program& program) {
    for (const Step& step : program.steps)
      if (step.op == Op::Store || step.op == Op::Atomic) pieces_[step.id] = program.piecesOf(step);
  }

  void onAccess(const AccessEvent& event) override {
    if (event.space != MemorySpace::Global) return;
    for (const Piece& piece : pieces_.lookup(event.id))
      forEachLane(event.lanes, [&](unsigned lane) {
        const bool isReal = piece.kind == ScalarKind::Real && piece.bits >= 32;
        kinds_[event.addresses.values[lane] + piece.offset] = {.realBits = isReal ? piece.bits : uint8_t{0},
                                                               .isAtomic = event.op != Op::Store};
      });
  }

  std::vector<WrittenValue> valuesIn(const Memory& memory) const {
    llvm::DenseMap<uint64_t, uint32_t> words;
    memory.globalStore().forEach([&](uint64_t pointer, const Word& word) {
      if (word.written != 0) words[pointer] = word.value;
    });
    std::vector<WrittenValue> values;
    for (const auto [pointer, word] : words) {
      if (kinds_.lookup(pointer - kWordBytes).realBits == 64) continue;
      WrittenValue& written = values.emplace_back(kinds_.lookup(pointer));
      written.place = mix(memory.stablePlaceOf(pointer), 1);
      written.value =
          word | (written.realBits == 64 ? uint64_t{words.lookup(pointer + kWordBytes)} << 32 : 0);
    }
    return values;
  }

private:
  llvm::DenseMap<AccessId, llvm::ArrayRef<Piece>> pieces_;
  llvm::DenseMap<uint64_t, WrittenValue> kinds_;
};

StableLayout layoutOf(const Array& array, const Comparison& comparison) {
  const auto field = std::ranges::find(comparison.splitFields, array.name, &SplitField::array);
  if (field == comparison.splitFields.end()) return {llvm::xxh3_64bits(array.name)};
  return {llvm::xxh3_64bits(field->formerArray) + field->offset, field->bytes, field->recordBytes};
}

/// A pointer's offset counts, and not the number of its array.
uint64_t inputsOf(const PreparedKernel& kernel, const ExecutionPlan& plan) {
  uint64_t inputs = plan.seed;
  for (const auto [slot, argument] : llvm::zip(kernel.facts.lowered.slots, plan.arguments)) {
    const bool isPointer = slot.kind == Slot::Kind::Pointer;
    const uint64_t value =
        isPointer && argument.value != 0 ? address::offsetOf(argument.value) : argument.value;
    if (value != 0) inputs += mix(llvm::xxh3_64bits(slot.name), value);
  }
  return inputs;
}

/// That many blocks, spread from the first to the last.
std::optional<Outcome> runExactly(const PreparedKernel& kernel, const ExecutionPlan& plan, uint64_t blocks) {
  Outcome outcome{.kernel = kernel.described.name,
                  .inputs = inputsOf(kernel, plan),
                  .grid = plan.grid,
                  .block = plan.block,
                  .blocksRun = blocks};
  Executor executor(kernel.program, kernel.facts, kernel.described, plan);
  WriteRecorder recorder(kernel.program);
  executor.addObserver(recorder);
  const uint64_t last = plan.grid.count() - 1;
  for (uint64_t index = 0; index < blocks; ++index)
    executor.runBlock({plan.grid.placeOf(index == 0 ? 0 : last / (blocks - 1) * index), true});
  executor.finish();
  const Trace& trace = executor.state().trace;
  if (trace.isStopped || trace.hasForcedOrder || !trace.gaps.empty()) return std::nullopt;

  outcome.sample = recorder.valuesIn(executor.memory());
  for (const WrittenValue& written : outcome.sample) {
    outcome.digest += mix(written.place, written.value);
    outcome.digestButReals += mix(written.place, written.realBits != 0 ? 0 : written.value);
  }
  std::ranges::sort(outcome.sample, {}, &WrittenValue::place);
  outcome.sample.resize(std::min(outcome.sample.size(), kSampleSize));
  return outcome;
}

std::optional<Outcome> runWhatFits(const PreparedKernel& kernel, ExecutionPlan& plan) {
  plan.mostSteps = kMostSteps;
  const bool isSmall = plan.grid.count() <= kMostThreadsOfWholeGrid / plan.block.count();
  if (std::optional<Outcome> outcome = runExactly(kernel, plan, isSmall ? plan.grid.count() : 2))
    return outcome;
  plan.mostSteps = kMostStepsOfLoneBlock;
  return runExactly(kernel, plan, 1);
}

} // namespace

std::vector<Outcome> outcomesOf(const PreparedKernel& kernel, const IsolatedLaunch& launch,
                                const Comparison& comparison) {
  const bool isGuess = !launch.launch;
  const std::vector<IsolatedLaunch> launches = isGuess ? assumeLaunches(kernel, launch) : std::vector{launch};
  if (launches.empty()) return {};
  LaunchCase launchCase(kernel.facts, launches.front(), isGuess);
  Solver solver(0);
  std::vector<Outcome> outcomes;
  for (const Scenario& scenario : chooseFixedScenarios(launchCase, kernel.facts, solver)) {
    if (!scenario.canRun) continue;
    ExecutionPlan plan = planExecution(kernel, launchCase, scenario);
    for (const Array& array : plan.arrays)
      plan.layouts.push_back(layoutOf(array, comparison));
    if (std::optional<Outcome> outcome = runWhatFits(kernel, plan)) outcomes.push_back(std::move(*outcome));
  }
  return outcomes;
}

} // namespace cudalint
