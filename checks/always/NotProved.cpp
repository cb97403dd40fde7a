#include "checks/CheckContext.h"

namespace cudalint {
namespace {

void require(CheckContext& context, const Kernel& kernel, const Proof& proof, const std::string& property) {
  if (proof.status == ProofStatus::Proved) return;
  FindingBuilder finding = context.report(
      kernel.range, "'" + kernel.name + "' is not proved " + property + ": " + proof.reason, &kernel);
  finding.cause(kernel.name + property);
  if (!proof.missingCondition.empty())
    finding.help("assert(" + proof.missingCondition + ") would complete the proof");
  for (const Position& place : proof.places)
    finding.note(place, "the proof fails here");
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    if (kernel.mustBeRaceFree) require(context, kernel, kernel.proofs->races, "free of races");
    if (kernel.mustBeInBounds) require(context, kernel, kernel.proofs->bounds, "in bounds");
  }
}

const RegisteredCheck kCheck({
    .name = "not-proved",
    .group = CheckGroup::Always,
    .since = "0.2.0",
    .summary = "A kernel that the config wants proved, and that is not",
    .explanation = R"(
The config's `prove` lists kernels that must stay proved free of races and overruns. This fires on one that is not, with
the reason, the accesses, and an assertion that would complete the proof if there is a simple one. The examples assume
`prove: {scale: data-race}`.

It is on whatever `--select` says; `--ignore not-proved` turns it off.
)",
    .badExample = R"(
__global__ void scale(float* m, int rows, int columns, int pitch) {
  int row = blockIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && column < columns) m[size_t(row) * pitch + column] *= 2.0f;
}
)",
    .goodExample = R"(
#include <cassert>

__global__ void scale(float* m, int rows, int columns, int pitch) {
  assert(pitch >= columns);
  int row = blockIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && column < columns) m[size_t(row) * pitch + column] *= 2.0f;
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
