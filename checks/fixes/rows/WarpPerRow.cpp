// The grid grows 32 times, and the index that counted threads counts warps.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/rows/RowPlan.h"
#include "checks/fixes/support/BlockFreedom.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"
#include "gpu/Transactions.h"

namespace cudalint::fixes {
namespace {

bool widenGrid(const SyntaxNode& launch, Patch& patch) {
  const SyntaxNode& grid = partOf(launch, LaunchPart::Grid);
  const SyntaxNode* extent = extentOf(launch, LaunchPart::Grid, 0);
  if (extent && (isWithin(*extent, grid) || (grid.is(Syntax::Name) && servesOnly(grid, *launch.declaration))))
    patch.replace(*extent, factorText(*extent) + " * 32");
  else if (isDim3Name(grid))
    patch.replace(grid, grid.text() + ".x * 32");
  else
    return false;
  return true;
}

/// Whether lanes 1 to 31 have nothing left to do after the last split loop.
bool endsWithFirstLane(const RowPlan& plan) {
  const SyntaxNode& last = plan.loops.back().loop.loop;
  const auto follows = [&](const SyntaxNode* effect) {
    return effect->begin > last.end && isWithin(*effect, *last.parent);
  };
  return plan.ofFirstLane.size() > 1 && last.parent->is(Syntax::Block) && !enclosing(last, isLoop) &&
         llvm::all_of(plan.ofFirstLane, follows);
}

void splitTurns(const SplitLoop& split, const std::string& lane, const std::string& ending, Patch& patch) {
  const CountedLoop& loop = split.loop;
  const SyntaxNode& start = loop.start();
  const bool isSum = start.is(Syntax::Binary, "+") || start.is(Syntax::Binary, "-");
  patch.replace(start, start.value == 0 && isPlainLiteral(start)
                           ? lane
                           : (isSum ? start.text().str() : factorText(start)) + " + " + lane);
  patch.replace(loop.loop[2], loop.counter.name + " += 32");
  const std::string opening = openingOf(split.carried, loop, lane);
  const std::string closing = joiningOf(split.carried, rootOf(loop.loop)) + ending;
  if (!opening.empty() || !closing.empty())
    patch.surround(loop.loop, opening, llvm::StringRef(closing).ltrim());
}

} // namespace

FixOffer giveRowsToWarps(const CheckContext& context, const MeasuredAccess& measured) {
  const Kernel& kernel = measured.kernel;
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* access = syntaxOf(measured.access, kernel, context);
  const SyntaxNode* loop = access ? enclosing(*access, isLoop) : nullptr;
  const bool isLong = measured.cost.requests >= gpu::kWarpSize * measured.run.costs->warps;
  if (!function || !loop || &rootOf(*loop) != function || !isLong ||
      !llvm::all_of(kernel.runs, isOneDimensional) || isCooperative(kernel, *function))
    return std::nullopt;
  Audit audit(context);
  const SyntaxNode* index = soleIndexOf(*function, measured.run.block);
  const std::optional<RowPlan> plan = index ? planRows(*loop, audit) : std::nullopt;
  if (!plan) return audit.refusal();
  const std::set<Dim3> blocks = blocksOf(*function, context, audit);
  const auto hasWholeWarps = [&](const Dim3& block) {
    return block.x % gpu::kWarpSize == 0 && soleIndexOf(*function, block);
  };
  if (!audit.require(!blocks.empty() && llvm::all_of(blocks, hasWholeWarps),
                     "shuffles need whole warps, which the launches do not show") ||
      !audit.seesWholeKernel(*function))
    return audit.refusal();

  Patch patch;
  for (const SyntaxNode* use : function->uses)
    if (isLaunch(*use) && !widenGrid(*use, patch)) return std::nullopt;
  const std::string lane = freshName("lane", function);
  const bool isWidened = dependsOn(*index, [](const SyntaxNode& node) { return node.is(Syntax::Cast); });
  const std::string block = isWidened ? "static_cast<" + index->type + ">(blockIdx.x)" : "blockIdx.x";
  patch.replace(*index, block + " * (blockDim.x / 32) + threadIdx.x / 32");
  patch.surround(statementOf(*index), "// Each warp takes one row, and its lanes share the columns.",
                 "const int " + lane + " = threadIdx.x % 32;");
  const bool othersLeave = endsWithFirstLane(*plan);
  for (const SplitLoop& split : plan->loops)
    splitTurns(split, lane,
               othersLeave && &split == &plan->loops.back() ? "\nif (" + lane + " != 0) return;" : "", patch);
  for (const SyntaxNode* effect : othersLeave ? Nodes() : plan->ofFirstLane)
    patch.replaceStatements(*effect, *effect, "if (" + lane + " == 0) " + textWith(*effect, {}, patch) + ";");

  audit.compares(*function).reordersSums = true;
  FixOffer offer = audit.offer(patch, "give each row to a warp");
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
