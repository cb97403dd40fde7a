// In a loop of constant length that is unrolled, each index is a constant, and the array stays in registers.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Loops.h"

namespace cudalint::fixes {
namespace {

/// More would be spilled again.
constexpr int64_t kMostBytes = 256;

bool hasPragma(const SyntaxNode& loop) {
  const llvm::StringRef before = loop.file->text.take_front(loop.begin).rtrim();
  return before.substr(before.rfind('\n') + 1).contains_insensitive("pragma");
}

} // namespace

FixOffer unrollLoops(const CheckContext& context, llvm::ArrayRef<MeasuredAccess> accesses) {
  if (accesses.front().array.bytes > kMostBytes) return std::nullopt;
  Patch patch;
  for (const MeasuredAccess& measured : accesses) {
    const SyntaxNode* element = syntaxOf(measured.access, measured.kernel, context);
    if (!element || !measured.access.awaitsUnrolling) return std::nullopt;
    for (const SyntaxNode* outer = enclosing(*element, isLoop); outer; outer = enclosing(*outer, isLoop)) {
      const std::optional<CountedLoop> loop = asCountedLoop(outer);
      if (!loop || !dependsOn(*element, loop->counter)) continue;
      // Its author has already chosen.
      if (!outer->isWritten || hasPragma(*outer)) return std::nullopt;
      patch.surround(*outer, "#pragma unroll", "");
    }
  }
  FixOffer offer = Audit(context).offer(patch, "unroll the loops that index it", Safety::Safe);
  if (offer.fix) offer.fix->needsGain = true;
  return offer;
}

} // namespace cudalint::fixes
