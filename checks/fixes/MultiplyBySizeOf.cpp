#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Patch.h"

namespace cudalint::fixes {

std::optional<Fix> multiplyBySizeOf(const CheckContext& context, const HostEvent& event) {
  const SyntaxNode* count = context.unit().source.syntax().nodeSpanning(event.bytesRange);
  if (!count || !count->parent || !count->parent->is(Syntax::Call, event.function)) return std::nullopt;
  // The event has the element type of one instantiation.
  const std::string element =
      rootOf(*count).isTemplate ? "*" + operandText((*count->parent)[0]) : event.elementType;
  Patch patch;
  patch.replace(*count, factorText(*count) + " * sizeof(" + element + ")");
  return patch.unsafeFix("multiply by sizeof(" + element + ")");
}

} // namespace cudalint::fixes
