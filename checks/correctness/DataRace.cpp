#include "checks/fixes/Fixes.h"
#include "checks/support/TileSizes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Diagnosis {
  std::string cause;
  std::string help;
};

bool isPlainBesideAtomic(const Access& one, const Access& other) {
  return one.op != AccessOp::Atomic && one.isUpdate && other.op == AccessOp::Atomic &&
         one.space == MemorySpace::Global;
}

Diagnosis diagnose(const Race& race, const Access& first, const Access& second, const FixOffer& offer) {
  const Access& writer = second.op == AccessOp::Load ? first : second;
  const bool spansBlocks = race.first.thread.block != race.second.thread.block;
  const bool isOneStatement = first.site.position.line == second.site.position.line;
  const std::string gridStride =
      offer.isRuledOut
          ? "make the loop's turns independent, then give each thread its own with a grid-stride loop"
          : "give each thread its own elements with a grid-stride loop: start at "
            "blockIdx.x * blockDim.x + threadIdx.x "
            "and step by blockDim.x * gridDim.x";
  if (race.kind == Race::Kind::Unfenced)
    return {"no fence orders it between blocks",
            "call __threadfence() after the write and before the atomic"};
  if (race.kind == Race::Kind::KeyedUpdate)
    return {"several can update one element at once", "update it with atomicAdd or another atomic"};
  if (isPlainBesideAtomic(first, second) || isPlainBesideAtomic(second, first))
    return {"a plain update meets an atomic one", "make this update atomic too"};
  if (isOneStatement && writer.walksFar && writer.space == MemorySpace::Global &&
      (writer.threadAxes | writer.blockAxes) == 0)
    return {"each one runs the whole loop", gridStride};
  if (isOneStatement && spansBlocks && writer.blockAxes == 0 && writer.threadAxes != 0)
    return {"every block uses the same indices",
            writer.walks ? gridStride : "add blockIdx to the index, or launch one block"};
  if (isOneStatement && writer.isUpdate && (writer.threadAxes == 0 || spansBlocks))
    return {"several update it at once", "use atomicAdd or another atomic, or reduce within the block first"};
  if (isOneStatement && first.isUpdate && second.isUpdate && !writer.isVolatile &&
      writer.space == MemorySpace::Global)
    return {"several update it at once",
            "give each thread an index of its own, along every axis of the block; or use an atomic"};
  if (spansBlocks)
    return {"nothing orders one block after another", "give each block its own elements, or split the kernel "
                                                      "in two; __syncthreads() orders only one block"};
  if (first.op == AccessOp::Store && second.op == AccessOp::Store && isOneStatement)
    return {"several write it, with different values",
            "let one thread write it, or give each its own element"};
  if (writer.isVolatile)
    return {"the lanes of a warp do not run in lock step",
            "separate the read from the write with __syncwarp(), or use __shfl_down_sync"};
  if (isOneStatement)
    return {"one reads what another is writing", "read into a variable, call __syncthreads(), then write"};

  const bool readsFirst = first.op == AccessOp::Load;
  return {readsFirst ? "it is overwritten while others may still be reading it"
                     : "others may use it before it is written",
          "call __syncthreads() between the two accesses, where every thread of the block gets to it"};
}

std::string witnessOf(const Race& race, const Kernel& kernel, const Run& run) {
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  if (race.kind == Race::Kind::KeyedUpdate)
    return "each reads an element and writes it back, so that updates of the same element are lost";
  const bool spansBlocks = race.first.thread.block != race.second.thread.block;
  return llvm::formatv("{0} {1} {2} and {3} {4} it{5}", threadName(race.first.thread, run), verbOf(first.op),
                       elementOf(run.arrays[race.array], race.offset, second),
                       spansBlocks ? threadName(race.second.thread, run)
                                   : "thread " + race.second.thread.thread.str(),
                       verbOf(second.op), spansBlocks ? "" : ", with no barrier between");
}

struct Seen {
  const Run* run;
  const Race* race;
};

std::pair<std::string, unsigned> lineOf(const Access& access) {
  return {access.site.position.file, access.site.position.line};
}

/// How far apart the steps of an unrolled reduction stand, at most.
constexpr unsigned kLinesPerStep = 4;

bool isInOneWarp(const MemoryEvent& first, const MemoryEvent& second, const Run& run) {
  const auto warpOf = [&](const Dim3& thread) {
    return (thread.x + run.block.x * (thread.y + run.block.y * thread.z)) / 32;
  };
  return first.thread.block == second.thread.block &&
         warpOf(first.thread.thread) == warpOf(second.thread.thread);
}

bool restsOnGuessedBlock(const Race& race) {
  return llvm::any_of(race.premises, [](const Premise& premise) {
    return premise.kind == Premise::Kind::ChosenBlock || premise.kind == Premise::Kind::GuessedLaunch;
  });
}

/// Races on one array stand or fall together if they rest on repeated keys, or on one guess at the block.
bool sharesPremise(const Race& one, const Race& other) {
  const bool areKeyed = one.kind == Race::Kind::KeyedUpdate && other.kind == Race::Kind::KeyedUpdate;
  return one.array == other.array && (areKeyed || (restsOnGuessedBlock(one) && restsOnGuessedBlock(other)));
}

/// One missing barrier makes many pairs race. Those that share a line with the first are its notes.
void reportGroup(CheckContext& context, const Kernel& kernel, std::vector<Seen>& pending) {
  const Run& run = *pending.front().run;
  const Race& race = *pending.front().race;
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  const bool showsFirst =
      (lineOf(first) == lineOf(second) && second.op == AccessOp::Load) || isPlainBesideAtomic(first, second);
  const Access& shown = showsFirst ? first : second;
  const Access& other = showsFirst ? second : first;
  const Expression expression = context.expressionOf(shown, kernel);
  const FixOffer offer = fixes::cureRace(context, kernel, run, race);
  const Diagnosis diagnosis = diagnose(race, first, second, offer);

  FindingBuilder finding = context.reportFault(
      expression.range,
      "threads race on " + quoted(expression, run.arrays[race.array]) + ": " + diagnosis.cause, race.premises,
      &kernel);
  finding.detail(witnessOf(race, kernel, run)).help(diagnosis.help).fix(offer);
  if (lineOf(first) != lineOf(second))
    finding.note(context.expressionOf(other, kernel).range.begin,
                 "the other thread " + verbOf(other.op) + " it here");
  finding.calledFrom(shown.site).launchedAs(run).calledFrom(other.site);

  const std::set lines{lineOf(first), lineOf(second)};
  std::set named = lines;
  // Each line of an unrolled warp reduction races with the next, and all for one reason.
  const auto isLockStep = [&](const Seen& seen) {
    const MemoryEvent& one = seen.race->first;
    const MemoryEvent& two = seen.race->second;
    const Access& access = kernel.accesses[one.access];
    const auto isNear = [&](const auto& line) {
      return line.first == access.site.position.file &&
             llvm::AbsoluteDifference(line.second, access.site.position.line) <= kLinesPerStep;
    };
    return seen.race->array == race.array && access.space == MemorySpace::Shared &&
           isInOneWarp(one, two, *seen.run) && isInOneWarp(race.first, race.second, run) &&
           llvm::any_of(named, isNear);
  };
  const auto joins = [&](const Seen& seen) {
    const std::array pair{&kernel.accesses[seen.race->first.access],
                          &kernel.accesses[seen.race->second.access]};
    if (!lines.contains(lineOf(*pair[0])) && !lines.contains(lineOf(*pair[1])) && !isLockStep(seen) &&
        !sharesPremise(race, *seen.race))
      return false;
    for (const Access* access : pair)
      if (named.insert(lineOf(*access)).second)
        finding.note(context.expressionOf(*access, kernel).range.begin, "this access races too");
    return true;
  };
  while (std::erase_if(pending, joins) != 0) {
  }
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    std::vector<Seen> pending;
    for (const Run& each : kernel.runs)
      for (const Race& race : each.faults.races)
        if (!comesOfPartialTile(race, kernel, each)) pending.push_back({&each, &race});
    std::ranges::stable_partition(pending, [](const Seen& seen) { return seen.race->premises.empty(); });
    while (!pending.empty())
      reportGroup(context, kernel, pending);
  }
}

const RegisteredCheck kCheck({
    .name = "data-race",
    .group = CheckGroup::Correctness,
    .summary = "Two threads touch one location, one of them writes, and nothing orders them",
    .explanation = R"(
Fires when two threads access the same bytes, at least one writes, and no barrier, `__syncwarp` or atomic
protocol lies between. That covers every thread running the same loop, a block-stride loop under many blocks, a
plain `+=` on a shared total, a missing `__syncthreads()` (also across calls and from one turn of a loop to the
next), races between blocks, and warp code that relies on lanes running in lock step.

Quiet on one thread, atomics, equal stores to a flag, fence-and-ticket protocols, and plain stores through loaded
indices; an update through one, as in `totals[key[i]] += x`, is a warning. A stride that a caller passes gets the benefit of the doubt. A race that needs particular data is a
warning.

Give each thread its own elements, put a barrier between the two accesses, or make the update atomic.

An unsafe fix writes the grid-stride loop, the barrier (where every thread gets to it) or the `atomicAdd`.
)",
    .badExample = R"(
__global__ void add(int n, const float* x, float* y) {
  for (int i = 0; i < n; i++) y[i] = x[i] + y[i];
}

void launch(int n, const float* x, float* y) { add<<<128, 256>>>(n, x, y); }
)",
    .goodExample = R"(
__global__ void add(int n, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] = x[i] + y[i];
}

void launch(int n, const float* x, float* y) { add<<<128, 256>>>(n, x, y); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
