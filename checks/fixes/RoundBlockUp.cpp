#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/BlockFreedom.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

constexpr uint64_t kWarp = 32;
constexpr uint64_t kLeastThreads = 128;
/// Any two multiples of this make whole warps.
constexpr uint64_t kSideStep = 8;

/// Another launch that shares one of the two sizes must share the other.
bool changesInStep(const SyntaxNode& other, const SyntaxNode& size, const Patch& patch) {
  const auto changes = [&](LaunchPart part) {
    return dependsOn(partOf(other, part), [&](const SyntaxNode& each) {
      return &each == &size || (isPlainLiteral(each) && patch.isReplaced(each));
    });
  };
  return !isLaunch(other) || changes(LaunchPart::Grid) == changes(LaunchPart::Block);
}

/// Makes the grid's extent divide by the new size. False if it is not a quotient by the old one.
bool makeGridFollow(const SyntaxNode& extent, const SyntaxNode& size, uint64_t threads, Patch& patch) {
  const SyntaxNode* items = itemsOf(extent);
  if (!items) return false;
  const auto isSize = [&](const SyntaxNode& part) { return &part == &size; };
  if (dependsOn(extent, isSize)) return true;
  const auto isOld = [&](const SyntaxNode& part) {
    return isPlainLiteral(part) && !isWithin(part, *items) && size.value > 2 &&
           (part.value == size.value || part.value == *size.value - 1);
  };
  const Nodes literals = findAll(definitionOf(extent), isOld);
  for (const SyntaxNode* literal : literals)
    patch.replace(*literal, llvm::Twine(literal->value == size.value ? threads : threads - 1));
  return !literals.empty();
}

} // namespace

FixOffer roundBlockUp(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!function || !launch || run.block.z != 1) return std::nullopt;
  Audit audit(context);
  if (!auditFollowsBlockSize(kernel, *function, audit)) return audit.refusal();
  if (!servesOnly(partOf(*launch, LaunchPart::Block), *function) ||
      !servesOnly(partOf(*launch, LaunchPart::Grid), *function))
    return std::nullopt;
  const bool isFlat = run.block.y == 1;
  const Dim3 wanted =
      isFlat ? Dim3{std::max(kLeastThreads, llvm::alignTo(run.block.x, kWarp))}
             : Dim3{llvm::alignTo(run.block.x, kSideStep), llvm::alignTo(run.block.y, kSideStep)};
  if (wanted.count() > context.limits().threadsPerBlock) return std::nullopt;

  Patch patch;
  for (unsigned axis = 0; axis < (isFlat ? 1 : 2); ++axis) {
    const SyntaxNode* block = extentOf(*launch, LaunchPart::Block, axis);
    const SyntaxNode* grid = extentOf(*launch, LaunchPart::Grid, axis);
    if (!block || !grid || !isPlainLiteral(definitionOf(*block)) || !servesOnly(*block, *function) ||
        !servesOnly(*grid, *function))
      return std::nullopt;
    patch.replace(definitionOf(*block), llvm::Twine(wanted[axis]));
    const bool stridesOverGrid = (kernel.gridDimAxes >> axis & 1) != 0;
    if (!makeGridFollow(*grid, definitionOf(*block), wanted[axis], patch) && !stridesOverGrid)
      return std::nullopt;
    const auto isInStep = [&](const SyntaxNode* other) {
      return changesInStep(*other, definitionOf(*block), patch);
    };
    if (!stridesOverGrid && !llvm::all_of(function->uses, isInStep)) return std::nullopt;
    // Other files may read a size at namespace scope.
    for (const SyntaxNode* size : {block, grid})
      if (const SyntaxNode& owner = rootOf(definitionOf(*size)); owner.is(Syntax::Variable))
        audit.reliesOn(owner.name);
  }
  return audit.offer(patch, "use blocks of " + llvm::Twine(wanted.count()) + " threads");
}

} // namespace cudalint::fixes
