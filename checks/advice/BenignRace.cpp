#include "checks/support/Races.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

Diagnosis explain(BenignRace::Idiom idiom) {
  using enum BenignRace::Idiom;
  switch (idiom) {
  case TestBeforeAtomic:
    return {"a plain read decides whether to try an atomic", "read it with a relaxed cuda::atomic_ref"};
  case EqualFlagStores: return {"several store the same value", "store it with a relaxed cuda::atomic_ref"};
  case EarlyFlagRead:
    return {"it is read while others may raise it", "use a relaxed cuda::atomic_ref on both sides"};
  case ReaderWithoutFence: break;
  }
  return {"the reader has no fence after the flag, and could find an old copy in its cache",
          "call __threadfence() after the flag is read, or read the data as volatile"};
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    std::set<Position> told;
    for (const Run& each : kernel.runs) {
      for (const auto& [race, idiom] : each.faults.benignRaces) {
        const Access& first = kernel.accesses[race.first.access];
        const Access& second = kernel.accesses[race.second.access];
        const bool showsFirst = first.op == AccessOp::Load;
        const Access& shown = showsFirst ? first : second;
        if (shown.isBulk || !told.insert(shown.site.position).second) continue;
        const Expression expression = context.expressionOf(shown, kernel);
        const Diagnosis diagnosis = explain(idiom);
        context
            .report(expression.range,
                    "threads race by the letter on " + quoted(expression, each.arrays[race.array]) + ": " +
                        diagnosis.cause,
                    &kernel)
            .detail(witnessOf(race, kernel, each))
            .help(diagnosis.help)
            .note(context.expressionOf(showsFirst ? second : first, kernel).range.begin,
                  "the other access is here")
            .calledFrom(shown.site)
            .launchedAs(each);
      }
    }
  }
}

const RegisteredCheck kCheck({
    .name = "benign-race",
    .group = CheckGroup::Advice,
    .since = "0.2.0",
    .summary = "A race by the letter that is a known idiom",
    .explanation = R"(
Fires on races that the memory model leaves undefined, but that much working code has: a plain read that only decides
whether to try an atomic, equal stores to a flag, an early read of such a flag, and a reader that has no fence between a
volatile or atomic flag and the global data that it hands over.

A relaxed `cuda::atomic_ref` makes the first three well defined, and a `__threadfence()` the last. That can cost
time: the sample's test before an atomic ran 2.3 times as long on an H100, since such a load passes the L1 cache by.
)",
    .badExample = R"(
__global__ void largest(const int* v, int* most) {
  const int x = v[blockIdx.x * 256 + threadIdx.x];
  if (x > *most) atomicMax(most, x);
}

void launch(const int* v, int* most) { largest<<<64, 256>>>(v, most); }
)",
    .goodExample = R"(
__global__ void largest(const int* v, int* most) {
  const int x = v[blockIdx.x * 256 + threadIdx.x];
  if (x > *(volatile int*)most) atomicMax(most, x);
}

void launch(const int* v, int* most) { largest<<<64, 256>>>(v, most); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
