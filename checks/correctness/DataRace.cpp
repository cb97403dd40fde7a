#include "checks/fixes/Fixes.h"
#include "checks/support/Races.h"
#include "checks/support/TileSizes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Seen {
  const Run* run;
  const Race* race;
};

std::pair<std::string, unsigned> lineOf(const Access& access) {
  return {access.site.position.file, access.site.position.line};
}

/// How far apart the steps of an unrolled reduction stand, at most.
constexpr unsigned kLinesPerStep = 4;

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

/// One wrong wait fails all copies of its stage, and every later use of them.
bool sharesWait(const Race& one, const Race& other, const Kernel& kernel) {
  const auto keyOf = [&](const Race& race) {
    const AsyncQueue first = kernel.accesses[race.first.access].queue;
    return std::tuple{first, race.flight, first == AsyncQueue::None ? race.second.turn : std::nullopt};
  };
  return isAsync(one, kernel) && isAsync(other, kernel) && keyOf(one) == keyOf(other);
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
  const Diagnosis diagnosis = diagnose(race, kernel, run, offer);

  FindingBuilder finding = context.reportFault(
      expression.range,
      "threads race on " + quoted(expression, run.arrays[race.array]) + ": " + diagnosis.cause, race.premises,
      &kernel);
  finding.detail(witnessOf(race, kernel, run)).help(diagnosis.help).fix(offer);
  if (lineOf(first) != lineOf(second))
    finding.note(context.expressionOf(other, kernel).range.begin,
                 other.queue != AsyncQueue::None ? "the asynchronous work starts here"
                                                 : "the other thread " + verbOf(other.op) + " it here");
  if (race.flag)
    finding.note(context.expressionOf(kernel.accesses[*race.flag], kernel).range.begin,
                 race.kind == Race::Kind::Unreleased ? "the flag is written here" : "the flag is read here");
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
        !sharesPremise(race, *seen.race) && !sharesWait(race, *seen.race, kernel))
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
    // That a copy is read too early says more than that the next copy overtakes it.
    std::ranges::stable_partition(pending, [&](const Seen& seen) {
      return !isAsync(*seen.race, kernel) ||
             kernel.accesses[seen.race->first.access].op != kernel.accesses[seen.race->second.access].op;
    });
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
Fires when two threads access the same bytes, at least one writes, and nothing orders them under the PTX memory
model. That covers every thread running the same loop, a block-stride loop under many blocks, a plain `+=` on a shared
total, a missing `__syncthreads()` (also across calls and from one turn of a loop to the next), races between blocks,
and warp code that relies on lanes running in lock step. `volatile` makes nothing atomic.

It also fires on a hand-over through a flag or a lock whose fence is missing, misplaced or too narrow, and on an atomic
whose scope is too narrow. An asynchronous copy or `wgmma` is in flight until the wait that covers it: it fires on a use
before that wait, a wait that leaves too many groups pending, a missing barrier after it, and a stage that is refilled
too early. In a cluster, it fires on a use of a block's shared memory that the block may not live to see.

Quiet on one thread, on atomics and fences of enough scope in the right order, and on plain stores through loaded
indices; an update through one, as in `totals[key[i]] += x`, is a warning. A stride that a caller passes gets the
benefit of the doubt. A race that needs particular data is a warning. Known idioms go to `benign-race`.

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
