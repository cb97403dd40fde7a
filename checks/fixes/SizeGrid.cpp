#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Loops.h"

namespace cudalint::fixes {
namespace {

constexpr uint64_t kUsualThreads = 256;

/// The loop of a kernel that has nothing else but declarations.
std::optional<CountedLoop> onlyLoopOf(const SyntaxNode& function) {
  Nodes statements = function.children.back()->children;
  llvm::erase_if(statements,
                 [](const SyntaxNode* each) { return each->is(Syntax::Declaration) && isPure(*each); });
  return asCountedLoop(statements.size() == 1 ? statements.front() : nullptr);
}

/// The loop's bound, where the launch passes it or as the constant that it is.
const SyntaxNode* itemsAtLaunch(const SyntaxNode& bound, const SyntaxNode& function,
                                const SyntaxNode& launch) {
  if (bound.value) return &bound;
  const SyntaxNode* parameter = core(bound).declaration;
  const size_t index = llvm::find(function.children, parameter) - function.children.begin() + 1;
  const bool isPassed = index < std::min(function.children.size(), launch.children.size());
  return isPassed && isNeverModified(*parameter) ? &launch[index] : nullptr;
}

/// The number that sets a size: the argument itself, or the initialiser of a variable with no other use.
const SyntaxNode* numberBehind(const SyntaxNode& launch, LaunchPart part) {
  const SyntaxNode& argument = core(partOf(launch, part));
  const SyntaxNode* extent = extentOf(launch, part, 0);
  const auto isShared = [](const SyntaxNode& node) {
    return node.declaration && (node.declaration->uses.size() > 1 || !node.declaration->parent);
  };
  if (!extent || dependsOn(argument, isShared)) return argument.isInteger() ? &argument : nullptr;
  return &definitionOf(*extent);
}

} // namespace

FixOffer sizeGrid(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!function || !launch || isCooperative(kernel, *function) ||
      !llvm::all_of(kernel.runs, isOneDimensional))
    return std::nullopt;
  const std::optional<CountedLoop> loop = onlyLoopOf(*function);
  Patch patch;
  if (!loop || !loop->bound()) return std::nullopt;
  Audit audit(context);
  const auto tellsThread = [&](const SyntaxNode& node) {
    return node.declaration != &loop->counter &&
           (node.is(Syntax::Builtin) ||
            (node.is(Syntax::Name) && node.declaration && !isWithin(*node.declaration, loop->loop))) &&
           dependsOnBuiltin(node, "");
  };
  if (!auditIndependentTurns(*loop, audit) ||
      !audit.understandsParts(loop->body(), tellsThread, [](const SyntaxNode&) { return false; }) ||
      !(isGridStride(*loop) || (audit.seesAllLaunches(*function) && spreadOverGrid(*loop, patch))))
    return audit.refusal();
  const SyntaxNode* items = itemsAtLaunch(*loop->bound(), *function, *launch);
  const SyntaxNode* grid = numberBehind(*launch, LaunchPart::Grid);
  if (!items || !grid || !meansTheSameAt(*items, *grid)) return std::nullopt;

  const SyntaxNode* block = extentOf(*launch, LaunchPart::Block, 0);
  const uint64_t threads = run.block.x == 1 ? kUsualThreads : run.block.x;
  if (run.block.x == 1) {
    block = numberBehind(*launch, LaunchPart::Block);
    if (!block) return std::nullopt;
    patch.replace(*block, llvm::Twine(threads));
  }
  if (run.block.x != 1 && block && meansTheSameAt(*block, *grid))
    patch.replace(*grid, roundedUpQuotient(factorText(*items), *block));
  else
    patch.replace(*grid, llvm::formatv("({0} + {1}) / {2}", factorText(*items), threads - 1, threads));
  return audit.offer(patch, "launch a thread for each element");
}

} // namespace cudalint::fixes
