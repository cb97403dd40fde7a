// The same threads in blocks of one warp, which the GPU deals out to more of its SMs.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/BlockFreedom.h"
#include "checks/fixes/support/Launches.h"
#include "gpu/Transactions.h"

namespace cudalint::fixes {

FixOffer splitBlocks(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!function || !launch || run.origins.block != SizeOrigin::Constant ||
      run.block.x % gpu::kWarpSize != 0 || isCooperative(kernel, *function))
    return std::nullopt;
  const SyntaxNode* index = soleIndexOf(*function, run.block);
  const std::string blocks = widthTextOf(*launch, LaunchPart::Grid);
  const std::string threads = widthTextOf(*launch, LaunchPart::Block);
  const auto hasSameBlock = [&](const Run& each) {
    return each.block == run.block && isOneDimensional(each);
  };
  if (!index || !dependsOnBuiltin(*index, "blockDim") || blocks.empty() || threads.empty() ||
      !llvm::all_of(kernel.runs, hasSameBlock))
    return std::nullopt;
  Audit audit(context);
  if (!audit.seesWholeKernel(*function)) return audit.refusal();

  const SyntaxNode& block = partOf(*launch, LaunchPart::Block);
  Patch patch;
  patch.replace(partOf(*launch, LaunchPart::Grid),
                blocks + " * " +
                    (isPlainLiteral(block) ? std::to_string(run.warpsPerBlock()) : "(" + threads + " / 32)"));
  patch.replace(block, "32");
  audit.compares(*function);
  return audit.offer(patch, "use blocks of one warp, so that more SMs take part");
}

} // namespace cudalint::fixes
