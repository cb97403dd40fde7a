#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"

namespace cudalint::fixes {

FixOffer multiplyBySizeOf(const CheckContext& context, const HostEvent& event) {
  const SyntaxNode* count = context.unit().source.syntax().nodeSpanning(event.bytesRange);
  if (!count || !count->parent || !count->parent->is(Syntax::Call, event.function)) return std::nullopt;
  // The event has the element type of one instantiation and one build.
  const std::string element = rootOf(*count).isTemplate || variationBehind((*count->parent)[0])
                                  ? "*" + operandText((*count->parent)[0])
                                  : event.elementType;
  Audit audit(context);
  const Variation variation = variationOf(*count->parent);
  audit.require(variation.kind != Variation::Kind::Code, variation.cause);
  Patch patch;
  patch.replace(*count, factorText(*count) + " * sizeof(" + element + ")");
  return audit.offer(patch, "multiply by sizeof(" + element + ")");
}

} // namespace cudalint::fixes
