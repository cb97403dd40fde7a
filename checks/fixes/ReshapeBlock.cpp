// A block keeps about its number of threads, but becomes a warp wide; the grid follows on both axes.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/BlockFreedom.h"
#include "checks/fixes/support/Launches.h"
#include "gpu/Transactions.h"

namespace cudalint::fixes {
namespace {

constexpr uint64_t kLeastRows = 4;
constexpr uint64_t kMostRows = 16;

/// The value of a constant, or of a side of the block's own variable.
std::optional<int64_t> valueOf(const SyntaxNode& expression, const SyntaxNode* block, const Dim3& sides) {
  const SyntaxNode& node = definitionOf(expression);
  if (block && node.is(Syntax::Member) && node[0].declaration == block) return sides[node.name[0] - 'x'];
  if (!node.is(Syntax::Binary, "-") || node.value) return node.value;
  const std::optional<int64_t> left = valueOf(node[0], block, sides);
  return left && node[1].value ? std::optional(*left - *node[1].value) : std::nullopt;
}

/// `n` in `(n + side - 1) / side`, in `n / side`, and with a side of 1 in `n` itself.
const SyntaxNode* coveredBy(const SyntaxNode& extent, unsigned axis, const SyntaxNode* block,
                            const Dim3& sides) {
  const auto side = static_cast<int64_t>(sides[axis]);
  const SyntaxNode& quotient = bare(extent);
  if (!quotient.is(Syntax::Binary, "/") || valueOf(quotient[1], block, sides) != side)
    return side == 1 ? &extent : nullptr;
  const SyntaxNode* sum = &bare(quotient[0]);
  const bool lacksOne = sum->is(Syntax::Binary, "-") && (*sum)[1].value == 1;
  if (lacksOne) sum = &bare((*sum)[0]);
  const bool roundsUp =
      sum->is(Syntax::Binary, "+") && valueOf((*sum)[1], block, sides) == side - (lacksOne ? 0 : 1);
  return roundsUp ? &(*sum)[0] : &quotient[0];
}

} // namespace

FixOffer reshapeBlock(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!function || !launch || run.block.z != 1 || run.origins.block != SizeOrigin::Constant)
    return std::nullopt;
  Audit audit(context);
  if (!auditFollowsBlockSize(kernel, *function, audit)) return audit.refusal();
  const SyntaxNode* block = core(partOf(*launch, LaunchPart::Block)).declaration;
  const SyntaxNode* grid = core(partOf(*launch, LaunchPart::Grid)).declaration;
  const auto isInStep = [&](const SyntaxNode* other) {
    return !isLaunch(*other) || other == launch ||
           (block && dependsOn(partOf(*other, LaunchPart::Block), *block)) ==
               (grid && dependsOn(partOf(*other, LaunchPart::Grid), *grid));
  };
  if (!servesOnly(partOf(*launch, LaunchPart::Block), *function) ||
      !servesOnly(partOf(*launch, LaunchPart::Grid), *function) || !llvm::all_of(function->uses, isInStep))
    return std::nullopt;

  const Dim3 wanted{gpu::kWarpSize, std::clamp(run.block.count() / gpu::kWarpSize, kLeastRows, kMostRows)};
  Patch patch;
  for (unsigned axis = 0; axis < 2; ++axis) {
    const SyntaxNode* side = extentOf(*launch, LaunchPart::Block, axis);
    const SyntaxNode* extent = extentOf(*launch, LaunchPart::Grid, axis);
    if (!side || !extent || !servesOnly(*extent, *function)) return std::nullopt;
    const SyntaxNode& quotient = definitionOf(*extent);
    const SyntaxNode* items = coveredBy(quotient, axis, block, run.block);
    if (!items || (block && dependsOn(*items, *block))) return std::nullopt;
    patch.replace(*side, llvm::Twine(wanted[axis]));
    const std::string own = block && dependsOn(quotient, *block) ? block->name + "." + axisName(axis) : "";
    const std::string slack = own.empty() ? std::to_string(wanted[axis] - 1) : own + " - 1";
    const bool isSum = items->is(Syntax::Binary, "+") || items->is(Syntax::Binary, "-");
    patch.replace(quotient,
                  llvm::formatv("({0} + {1}) / {2}", isSum ? items->text().str() : factorText(*items), slack,
                                own.empty() ? std::to_string(wanted[axis]) : own));
  }
  for (const SyntaxNode* variable : {block, grid})
    if (variable && !variable->parent) audit.reliesOn(variable->name);
  patch.removeOrphans(rootOf(*launch));
  audit.compares(*function);
  FixOffer offer = audit.offer(patch, llvm::formatv("use blocks of {0} x {1} threads", wanted.x, wanted.y));
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
