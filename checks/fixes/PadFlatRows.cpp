// A flat shared array that every use indexes as `row * width + column` gets longer rows: in each use, and in
// its extent or in the bytes that its launches ask for.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"
#include "checks/fixes/support/SharedArrays.h"
#include "checks/fixes/support/SharedBudget.h"
#include "checks/support/Padding.h"

namespace cudalint::fixes {
namespace {

class RowWidth {
public:
  RowWidth(uint64_t elements, const Dim3& block) : elements_(elements), block_(block) {}

  bool isIt(const SyntaxNode& factor) const {
    const SyntaxNode& value = definitionOf(factor);
    if (value.is(Syntax::Builtin) && value.name.starts_with("blockDim"))
      return block_[value.name.back() - 'x'] == elements_;
    // `block.x` on the host.
    if (value.is(Syntax::Member) && value.name.size() == 1 && definitionOf(value[0]).is(Syntax::Construct))
      if (const auto axis = static_cast<size_t>(value.name[0] - 'x');
          axis < definitionOf(value[0]).children.size())
        return isIt(definitionOf(value[0])[axis]);
    return !factor.is(Syntax::Size) && (factor.value == elements_ || value.value == elements_);
  }

  /// The last factor of a product that is the width, also within the variables that the product is made of.
  const SyntaxNode* factorOf(const SyntaxNode& product) const {
    const Nodes factors = operandsOf(definitionOf(product), "*");
    if (factors.size() < 2) return nullptr;
    for (const SyntaxNode* factor : llvm::reverse(factors))
      if (isIt(*factor)) return factor;
    return nullptr;
  }

  /// That of the one term of an index that picks the row.
  const SyntaxNode* factorOfIndex(const SyntaxNode& index) const {
    Nodes found;
    for (const SyntaxNode* term : operandsOf(definitionOf(index), "+"))
      if (const SyntaxNode* factor = factorOf(*term)) found.push_back(factor);
    return found.size() == 1 ? found.front() : nullptr;
  }

private:
  uint64_t elements_;
  Dim3 block_;
};

/// Whether a change of that part of an expression reaches only places that pass, through any variables.
bool feedsOnly(const SyntaxNode& part, NodeTest isWanted) {
  const SyntaxNode* user = isWanted(part) ? &part : enclosing(part, [&](const SyntaxNode& each) {
    return isWanted(each) || each.is(Syntax::Variable);
  });
  return user && (isWanted(*user) || llvm::all_of(user->uses, [&](const SyntaxNode* use) {
                    return use->is(Syntax::Name) && feedsOnly(*use, isWanted);
                  }));
}

} // namespace

FixOffer padFlatRows(const CheckContext& context, const MeasuredAccess& measured) {
  const Array& array = measured.array;
  const SyntaxNode* variable = sharedVariableOf(measured, context);
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  if (!variable || &rootOf(*variable) != function || variable->children.size() != 2 ||
      array.elementBytes == 0)
    return std::nullopt;
  Audit audit(context);
  const Nodes elements = auditElements(*variable, 1, audit);
  const uint64_t width = std::abs(measured.cost.laneStride) / array.elementBytes;
  const RowWidth row(width, measured.run.block);
  const std::optional<uint64_t> padding =
      bestPaddingOf(measured.kernel, measured.run, measured.cost.array, width);
  if (!audit.holds() || !padding || !keepsVectorsWhole(elements, *padding * array.elementBytes))
    return std::nullopt;

  Nodes places;
  Nodes factors;
  for (const SyntaxNode* element : elements) {
    places.push_back(&(*element)[1]);
    factors.push_back(row.factorOfIndex((*element)[1]));
  }
  Nodes sizes{&(*variable)[1]};
  if (array.isDynamicShared) {
    if (!fixedBlockOf(*function, context, audit) || hasOtherView(*variable)) return std::nullopt;
    sizes.clear();
    for (const SyntaxNode* launch : function->uses)
      if (isLaunch(*launch)) sizes.push_back(&partOf(*launch, LaunchPart::SharedBytes));
  }
  for (const SyntaxNode* size : sizes) {
    places.push_back(size);
    factors.push_back(row.factorOf(*size));
  }

  Patch patch;
  for (const SyntaxNode* factor : factors) {
    if (!factor ||
        !feedsOnly(*factor, [&](const SyntaxNode& node) { return llvm::is_contained(places, &node); }))
      return std::nullopt;
    patch.replace(*factor, llvm::formatv("({0} + {1})", factor->text(), *padding));
  }
  const uint64_t bytes = array.bytes.value_or(static_cast<int64_t>(measured.run.sharedBytes));
  auditRoomToGrow(*function, [&](const Kernel&) { return bytes / width * *padding; }, context, audit);
  audit.seesWholeKernel(*function);
  audit.compares(*function);
  return audit.offer(patch, llvm::formatv("pad the rows of '{0}' to {1}", variable->name, width + *padding));
}

} // namespace cudalint::fixes
