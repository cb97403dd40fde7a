#include "checks/fixes/Fixes.h"
#include "checks/support/Coalescing.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

bool crawls(const MeasuredAccess& measured) {
  const int64_t step = std::abs(measured.cost.turnStride);
  return measured.access.walks && (step == measured.access.requestBytes || step == measured.access.bytes);
}

/// Arrays that are indexed alike are cured by one change.
bool sharesCause(const MeasuredAccess& a, const MeasuredAccess& b) {
  return a.cost.array == b.cost.array || a.cost.laneStride == b.cost.laneStride ||
         a.cost.laneStride * b.access.bytes == b.cost.laneStride * a.access.bytes;
}

std::string remedyFor(const MeasuredAccess& measured) {
  if (crawls(measured) && measured.run.block.y == 1)
    return "let the lanes take neighbouring elements and the loop take the stride";
  if (measured.run.block.y > 1)
    return "let threadIdx.x run along the contiguous index, or go through a shared tile";
  return "lay the data out so that neighbouring threads take neighbouring elements";
}

FixOffer fixFor(const CheckContext& context, const MeasuredAccess& measured) {
  const Dim3& block = measured.run.block;
  if (block.y == 1) return fixes::interleaveChunks(context, measured);
  if (hasNarrowRows(measured) || (block.x == 1 && std::abs(measured.cost.rowStride) != measured.access.bytes))
    return fixes::reshapeBlock(context, measured.kernel, measured.run);
  const FixOffer tile = fixes::stageThroughTile(context, measured);
  return tile.fix ? tile : fixes::swapAxes(context, measured);
}

void report(CheckContext& context, const Waste& waste, llvm::ArrayRef<MeasuredAccess> others) {
  const MeasuredAccess& measured = waste.measured;
  const Expression expression = context.expressionOf(measured.access, measured.kernel);
  const std::string problem =
      hasNarrowRows(measured)
          ? llvm::formatv(
                "blocks are only {0} threads wide; make them 32 wide, so that a warp lies along one row",
                measured.run.block.x)
                .str()
          : "lanes are " + byteSize(std::abs(measured.cost.laneStride)) + " apart; " + remedyFor(measured);
  FindingBuilder finding =
      context.reportCost(measured, llvm::formatv("uncoalesced {0} of {1}: {2}", nameOf(measured.access.op),
                                                 quoted(expression, measured.array), problem));
  finding.detail(laneWitnessOf(measured)).detail(figureOf(waste)).launchedAs(measured.run);
  FixOffer offer = fixFor(context, measured);
  FixOffer byWarps =
      !offer.fix && crawls(measured) ? fixes::giveRowsToWarps(context, measured) : std::nullopt;
  finding.curedBy(Cure::Kind::PackLanes, others);
  if (byWarps.fix || (offer.reason.empty() && !offer.fix))
    finding.fix(std::move(byWarps), Cure::Kind::WarpPerRow);
  else
    finding.fix(std::move(offer));
  context.noteOtherLines(finding, others, "this one is uncoalesced too");
}

// One finding for each cause, at a store if there is one. The accesses that hardly matter are notes.
void run(CheckContext& context) {
  forEachWastefulLaunch(context, [&](llvm::ArrayRef<Waste> wastes) {
    std::set<unsigned> toldArrays;
    std::set<unsigned> toldLines;
    for (const bool wantsLoads : {false, true}) {
      for (const Waste& waste : wastes) {
        const MeasuredAccess& measured = waste.measured;
        if (!waste.matters || waste.record || (measured.access.op == AccessOp::Load) != wantsLoads ||
            toldLines.contains(measured.access.site.position.line) ||
            !toldArrays.insert(measured.cost.array).second)
          continue;
        toldLines.insert(measured.access.site.position.line);
        std::vector<MeasuredAccess> group{measured};
        for (const Waste& other : wastes) {
          const bool isAlike = !other.record && sharesCause(measured, other.measured);
          if (isAlike) toldArrays.insert(other.measured.cost.array);
          if (isAlike || (!other.record && !other.matters)) group.push_back(other.measured);
        }
        report(context, waste, group);
      }
    }
  });
}

const RegisteredCheck kCheck({
    .name = "uncoalesced-access",
    .group = CheckGroup::Performance,
    .summary = "Neighbouring lanes touch global memory far apart",
    .explanation = R"(
Global memory moves in 32-byte sectors. Fires when the lanes of a warp spread over sectors whose other bytes they do
not use: strides, columns, a chunk per thread, `threadIdx.x` on the rows, blocks narrower than a sector. Stores count
for more than loads, as no cache merges them. Arrays that a kernel indexes alike make one finding.

Quiet on neighbouring loads that together use their sectors, broadcasts, gathers, misalignment, a stride that may
well be 1, cuRAND's states, and accesses that are a negligible part of the kernel's traffic.

Let `threadIdx.x` run along the index that is contiguous in memory; where both orders are needed, go through a tile
in shared memory.

An unsafe fix swaps x and y in the kernel and its launches, stages a transposing copy through a padded tile, makes a
narrow block 32 wide, turns a chunk per thread into a grid-stride loop, or gives a warp the row that a thread walked.
)",
    .badExample = R"(
__global__ void scale(float* m, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) m[row * n + col] *= 2.0f;
}

void launch(float* m, int n) { scale<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(m, n); }
)",
    .goodExample = R"(
__global__ void scale(float* m, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && col < n) m[row * n + col] *= 2.0f;
}

void launch(float* m, int n) { scale<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(m, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
