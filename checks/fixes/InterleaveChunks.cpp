// A thread that takes `chunk` elements from `thread * chunk` either counts them from zero and adds that
// start, or runs from the start to an end. Both become loops that step by the number of threads.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Loops.h"

namespace cudalint::fixes {
namespace {

struct ChunkStart {
  const SyntaxNode& thread;
  const SyntaxNode& chunk;
};

std::optional<ChunkStart> asChunkStart(const SyntaxNode& expression) {
  const SyntaxNode& product = definitionOf(expression);
  if (!product.is(Syntax::Binary, "*")) return std::nullopt;
  for (const size_t side : {0, 1})
    if (isGlobalIndex(product[side], 0) && product[side].isWritten)
      return ChunkStart{product[side], product[1 - side]};
  return std::nullopt;
}

/// The upper limits in `i < min(a, b) && i < c`. False if the condition is anything else.
bool addLimits(const SyntaxNode& node, const SyntaxNode& counter, Nodes& limits) {
  const SyntaxNode& test = bare(node);
  if (test.is(Syntax::Binary, "&&"))
    return addLimits(test[0], counter, limits) && addLimits(test[1], counter, limits);
  if (!test.is(Syntax::Binary, "<") || core(test[0]).declaration != &counter) return false;
  const SyntaxNode& limit = definitionOf(test[1]);
  llvm::append_range(limits, limit.is(Syntax::Call, "min") ? limit.children : Nodes{&test[1]});
  return true;
}

bool isChunkEnd(const SyntaxNode& limit, const CountedLoop& loop, const ChunkStart& start) {
  const SyntaxNode& sum = definitionOf(limit);
  return sum.is(Syntax::Binary, "+") && hasSameText(definitionOf(sum[0]), definitionOf(loop.start())) &&
         hasSameText(sum[1], start.chunk);
}

bool restrideRange(const CountedLoop& loop, Patch& patch) {
  const std::optional<ChunkStart> start = asChunkStart(loop.start());
  Nodes limits;
  if (!start || !addLimits(loop.condition(), loop.counter, limits) || limits.size() != 2) return false;
  llvm::erase_if(limits, [&](const SyntaxNode* limit) { return isChunkEnd(*limit, loop, *start); });
  if (limits.size() != 1 || !meansTheSameAt(*limits.front(), loop.loop) ||
      !meansTheSameAt(start->thread, loop.loop))
    return false;
  patch.replace(loop.start(), bare(start->thread).text());
  patch.replace(loop.condition(), loop.counter.name + " < " + factorText(*limits.front()));
  patch.replace(loop.loop[2], loop.counter.name + " += " + gridStrideFor(loop.counter));
  return true;
}

bool restrideOffsets(const CountedLoop& loop, Patch& patch) {
  if (loop.start().value != 0 || !loop.bound()) return false;
  for (const SyntaxNode* use : loop.counter.uses) {
    if (!isWithin(*use, loop.body())) continue;
    const SyntaxNode& sum = *use->parent;
    if (!sum.is(Syntax::Binary, "+")) return false;
    const std::optional<ChunkStart> start = asChunkStart(sum[&sum[0] == use ? 1 : 0]);
    if (!start || !hasSameText(start->chunk, *loop.bound()) || !meansTheSameAt(start->thread, sum))
      return false;
    patch.replace(sum, start->thread.text() + " + " + use->text() + " * " + gridStrideFor(sum));
  }
  return true;
}

/// The thread may show only in the indices that were replaced, and no exit may depend on it.
bool auditUsesOfThread(const CountedLoop& loop, const Patch& patch, Audit& audit) {
  const SyntaxNode& function = rootOf(loop.loop);
  const auto tellsThread = [&](const SyntaxNode& node) {
    if (!isWithin(node, loop.body())) return node.is(Syntax::Jump);
    const bool isOuter = node.is(Syntax::Name) && node.declaration && !isWithin(*node.declaration, loop.loop);
    return (isOuter || node.is(Syntax::Builtin)) && dependsOnBuiltin(node, "");
  };
  return audit.understandsParts(function, tellsThread,
                                [&](const SyntaxNode& node) { return patch.isReplaced(node); });
}

} // namespace

FixOffer interleaveChunks(const CheckContext& context, const MeasuredAccess& measured) {
  if (!measured.access.walks || !measured.access.site.callers.empty() ||
      !llvm::all_of(measured.kernel.runs, isOneDimensional))
    return std::nullopt;
  const SyntaxNode* access = syntaxOf(measured.access, measured.kernel, context);
  const std::optional<CountedLoop> loop = asCountedLoop(access ? outermostLoopAround(*access) : nullptr);
  Patch patch;
  if (!loop || !loop->hasUnitStep() || loop->loop.parent != rootOf(*access).children.back() ||
      isCooperative(measured.kernel, rootOf(*access)) ||
      !(restrideRange(*loop, patch) || restrideOffsets(*loop, patch)))
    return std::nullopt;
  Audit audit(context);
  auditIndependentTurns(*loop, audit);
  auditUsesOfThread(*loop, patch, audit);
  audit.seesAllLaunches(rootOf(*access));
  patch.removeOrphans(rootOf(*access));
  FixOffer offer = audit.offer(patch, "give neighbouring threads neighbouring elements");
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
