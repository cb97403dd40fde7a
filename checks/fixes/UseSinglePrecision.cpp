#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"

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

FixOffer useSinglePrecision(const CheckContext& context, const Promotion& promotion) {
  const SourceIndex& source = context.unit().source;
  Patch patch;
  Audit audit(context);
  // One finding stands for its line, and once one literal is a float, the next would promote in its place.
  for (const Promotion& each : source.promotions) {
    const Position& place = each.range.begin;
    if (place.line != promotion.range.begin.line || place.file != promotion.range.begin.file) continue;
    const SyntaxNode* cause = source.syntax().nodeSpanning(each.range);
    if (!cause || !cause->parent) return std::nullopt;
    if (cause->is(Syntax::Call, each.text)) patch.rename(*cause, each.replacement);
    while (cause->parent->typeKind == TypeKind::Real && !cause->parent->is(Syntax::Variable))
      cause = cause->parent;
    // With another type in place of `float`, the literals are right as they are.
    const auto isFloatInEveryBuild = [](const SyntaxNode& name) {
      const SyntaxNode* variable = name.declaration;
      const bool isDependent = name.typeKind == TypeKind::Other && rootOf(name).isTemplate;
      return !isDependent && !(variable && variable->is(Syntax::Variable) &&
                               variationOf(*variable->file, variable->begin, variable->anchor));
    };
    const auto isOperand = [](const SyntaxNode& part) {
      return (part.is(Syntax::Name) || part.is(Syntax::Subscript)) && !part.isInteger() &&
             (!part.declaration || part.declaration->file);
    };
    const auto isPromoted = [](const SyntaxNode& part) {
      return part.is(Syntax::Literal) ? fitsFloat(part)
                                      : llvm::is_contained({Syntax::Binary, Syntax::Unary,
                                                            Syntax::Parentheses, Syntax::Conditional},
                                                           part.kind) ||
                                            part.callee == Callee::Standard;
    };
    const SyntaxNode& user = *cause->parent;
    audit.require(!(user.is(Syntax::Variable) && isDouble(user)) &&
                      !(user.is(Syntax::Jump) && spells(rootOf(user), "double")),
                  "the result is kept in double precision");
    audit.understandsParts(user.typeKind == TypeKind::Other && user.is(Syntax::Binary) ? user : *cause,
                           isOperand, isFloatInEveryBuild);
    audit.understandsParts(*cause, isDouble, isPromoted);
    for (const SyntaxNode* part : findAll(*cause, isDouble))
      if (part->is(Syntax::Literal)) patch.wrap(*part, "", "f");
  }
  return audit.offer(patch, "compute in single precision");
}

} // namespace cudalint::fixes
