#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Intervals.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

constexpr uint64_t kWarp = 32;
constexpr uint64_t kLeastThreads = 128;
/// Any two multiples of this make whole warps.
constexpr uint64_t kSideStep = 8;

/// Whether the value, directly or through a variable, goes nowhere but to that part of a `for`.
bool servesOnlyLoops(const SyntaxNode& value, size_t part) {
  const SyntaxNode& user = *value.parent;
  if (user.is(Syntax::Parentheses) || user.is(Syntax::Cast)) return servesOnlyLoops(user, part);
  const SyntaxNode& holder = user.is(Syntax::Variable) ? *user.parent : user;
  if (holder.parent && holder.parent->is(Syntax::For)) return &(*holder.parent)[part] == &holder;
  return user.is(Syntax::Variable) &&
         llvm::all_of(user.uses, [&](const SyntaxNode* use) { return servesOnlyLoops(*use, part); });
}

/// Whether it is a part of a global index by `blockDim`, or of the step of a grid-stride loop.
bool servesGlobalIndex(const SyntaxNode& value, unsigned axis, bool strides) {
  const SyntaxNode& user = *value.parent;
  if (isGlobalIndex(value, axis) && value.is(Syntax::Binary))
    return dependsOnBuiltin(value, "blockDim") && (!strides || servesOnlyLoops(value, 0));
  if (value.is(Syntax::Binary, "*") && dependsOnBuiltin(value, "gridDim") &&
      dependsOnBuiltin(value, "blockDim"))
    return servesOnlyLoops(value, 2);
  if (user.is(Syntax::Variable))
    return llvm::all_of(user.uses,
                        [&](const SyntaxNode* use) { return servesGlobalIndex(*use, axis, strides); });
  const bool isPart = user.is(Syntax::Parentheses) || user.is(Syntax::Cast) || user.is(Syntax::Binary, "*") ||
                      user.is(Syntax::Binary, "+");
  return isPart && servesGlobalIndex(user, axis, strides);
}

/// Audits that the kernel's work is the same for any block size: it sees its place only as a global index,
/// and does nothing until that has passed a test.
bool auditFollowsBlockSize(const Kernel& kernel, const SyntaxNode& function, Audit& audit) {
  const auto tellsPlace = [](const SyntaxNode& node) {
    if (node.is(Syntax::Name))
      return !node.declaration &&
             llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, node.name);
    return node.is(Syntax::Builtin) || (node.declaration && node.declaration->is(Syntax::Function) &&
                                        dependsOnBuiltin(*node.declaration, ""));
  };
  const auto isUnderstood = [&](const SyntaxNode& node) {
    const unsigned axis = node.is(Syntax::Builtin) ? node.name.back() - 'x' : kAxes;
    return axis < kAxes && servesGlobalIndex(node, axis, (kernel.gridDimAxes >> axis & 1) != 0);
  };
  const Nodes effects = outwardEffectsOf(function);
  const auto boundsIndex = [](const KnownComparison& fact) {
    return (fact.comparison.starts_with("<") || fact.comparison == "==") &&
           dependsOnBuiltin(*fact.left, "blockIdx");
  };
  const auto isGuarded = [](const Access& access) { return access.unguardedAxes == 0; };
  return audit.require(!isCooperative(kernel, function), "the threads of a block work together") &&
         audit.require(kernel.maxThreads == 0, "__launch_bounds__ fixes the block's size") &&
         audit.require(llvm::all_of(kernel.accesses, isGuarded), "more threads would run past the data") &&
         audit.seesWholeKernel(function) && audit.understandsParts(function, tellsPlace, isUnderstood) &&
         audit.understandsParts(
             function, [&](const SyntaxNode& node) { return llvm::is_contained(effects, &node); },
             [&](const SyntaxNode& effect) { return llvm::any_of(factsAt(effect), boundsIndex); });
}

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
