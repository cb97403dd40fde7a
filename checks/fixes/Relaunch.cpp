// Where a block's size cannot be changed at its source, each launch gets sizes of its own. A kernel that
// relied on the exact number of threads is told that number.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/BlockFreedom.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

constexpr llvm::StringLiteral kThreads = "128";

/// How many threads the launch has, or an empty string.
std::string threadsOf(const SyntaxNode& launch, uint64_t block) {
  const std::string blocks = widthTextOf(launch, LaunchPart::Grid);
  return blocks.empty() || block == 1 ? blocks : blocks + " * " + std::to_string(block);
}

/// What the grid is sized by, if the kernel knows that number too, and so can stop the threads past it.
const SyntaxNode* knownItemsOf(const SyntaxNode& launch, uint64_t block) {
  const SyntaxNode* extent = extentOf(launch, LaunchPart::Grid, 0);
  if (!extent) return nullptr;
  const auto dividesByBlock = [&](const SyntaxNode& node) {
    return node.is(Syntax::Binary, "/") && definitionOf(node[1]).value == static_cast<int64_t>(block);
  };
  const SyntaxNode* items = block == 1 ? extent : itemsOf(*extent);
  if (!items || !meansTheSameAt(*items, launch) ||
      (block > 1 && !containsAny(definitionOf(*extent), dividesByBlock)))
    return nullptr;
  const auto isSame = [&](const SyntaxNode* argument) {
    return hasSameText(definitionOf(*argument), definitionOf(*items));
  };
  const auto isSameConstant = [&](const SyntaxNode& node) {
    return items->value && node.value == items->value;
  };
  return llvm::any_of(llvm::drop_begin(launch.children), isSame) ||
                 containsAny(*launch.declaration, isSameConstant)
             ? items
             : nullptr;
}

} // namespace

FixOffer relaunch(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  if (!function || !llvm::all_of(kernel.runs, isOneDimensional) || isCooperative(kernel, *function) ||
      kernel.maxThreads != 0 || function->children.size() < 2)
    return std::nullopt;
  const SyntaxNode* index = soleIndexOf(*function, run.block);
  Audit audit(context);
  if (!index || fixedBlockOf(*function, context, audit) != run.block || !audit.seesWholeKernel(*function))
    return std::nullopt;
  Audit ofGuards(context);
  const auto tellsItems = [&](const SyntaxNode* use) {
    return !isLaunch(*use) || knownItemsOf(*use, run.block.x);
  };
  const bool isGuarded = auditGuards(kernel, *function, ofGuards) && llvm::all_of(function->uses, tellsItems);
  const SyntaxNode& variable = *index->parent;
  if (!isGuarded && !variable.is(Syntax::Variable)) return std::nullopt;

  Patch patch;
  if (!dependsOnBuiltin(*index, "blockDim")) patch.replace(*index, "blockIdx.x * blockDim.x + threadIdx.x");
  if (!isGuarded) {
    const std::string count = freshName("count", function);
    patch.wrap((*function)[function->children.size() - 2], "", ", " + variable.type + " " + count);
    patch.surround(statementOf(*index), "", "if (" + variable.name + " >= " + count + ") return;");
  }
  for (const SyntaxNode* launch : function->uses) {
    if (!isLaunch(*launch)) continue;
    const std::string items =
        isGuarded ? factorText(*knownItemsOf(*launch, run.block.x)) : threadsOf(*launch, run.block.x);
    if (items.empty() || launch->children.size() != function->children.size()) return std::nullopt;
    patch.replace(partOf(*launch, LaunchPart::Grid), "(" + items + " + 127) / " + kThreads);
    patch.replace(partOf(*launch, LaunchPart::Block), kThreads);
    if (!isGuarded) patch.wrap(*launch->children.back(), "", ", " + items);
    patch.removeOrphans(rootOf(*launch));
  }
  FixOffer offer = audit.offer(patch, "use blocks of " + kThreads + " threads");
  if (offer.fix) offer.fix->needsGain = true;
  return offer;
}

} // namespace cudalint::fixes
