#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Patch.h"

namespace cudalint::fixes {
namespace {

bool isDouble(const SyntaxNode& node) { return node.typeKind == TypeKind::Real && node.bytes == 8; }

bool fitsFloat(const SyntaxNode& literal) {
  double value = 0;
  if (literal.text().getAsDouble(value)) return false;
  return value == 0 ||
         (value >= std::numeric_limits<float>::min() && value <= std::numeric_limits<float>::max());
}

} // namespace

std::optional<Fix> useSinglePrecision(const CheckContext& context, const Promotion& promotion) {
  const SourceIndex& source = context.unit().source;
  Patch patch;
  // One finding stands for its line, and once one literal is a float, the next would promote in its place.
  for (const Promotion& each : source.promotions) {
    const Position& place = each.range.begin;
    if (place.line != promotion.range.begin.line || place.file != promotion.range.begin.file) continue;
    const SyntaxNode* cause = source.syntax().nodeSpanning(each.range);
    if (!cause || !cause->parent) return std::nullopt;
    if (cause->is(Syntax::Call, each.text)) patch.rename(*cause, each.replacement);
    while (cause->parent->typeKind == TypeKind::Real && !cause->parent->is(Syntax::Variable))
      cause = cause->parent;
    for (const SyntaxNode* part : findAll(*cause, isDouble)) {
      const bool isWanted = part->is(Syntax::Name) || part->is(Syntax::Subscript) || part->is(Syntax::Member);
      if (isWanted || (part->is(Syntax::Literal) && !fitsFloat(*part))) return std::nullopt;
      if (part->is(Syntax::Literal)) patch.wrap(*part, "", "f");
    }
  }
  return patch.unsafeFix("compute in single precision");
}

} // namespace cudalint::fixes
