// An XOR of some low bits of every index with some higher ones moves each element within its row. The array
// keeps its size, and vectors their alignment.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rows.h"
#include "checks/fixes/support/SharedArrays.h"
#include "checks/support/Padding.h"
#include "gpu/Transactions.h"

namespace cudalint::fixes {
namespace {

/// "row % 8 * 4".
std::string maskText(llvm::StringRef index, uint64_t divisor, const Swizzle& swizzle) {
  return index.str() + (divisor == 1 ? "" : " / " + std::to_string(divisor)) + " % " +
         std::to_string(swizzle.period) + (swizzle.unit == 1 ? "" : " * " + std::to_string(swizzle.unit));
}

/// An element that is reached from another row would be swizzled by that row's mask.
bool mayKeepToRows(const Nodes& elements, const SyntaxNode& variable, uint64_t width,
                   const CheckContext& context, Audit& audit) {
  const SyntaxNode& instance = variable.instances.empty() ? variable : *variable.instances.front();
  std::vector<IntervalFinder> finders = findersFor(instance, {&rootOf(variable)}, context);
  return !finders.empty() && llvm::all_of(elements, [&](const SyntaxNode* element) {
    return mayKeepToItsRow(*element, static_cast<double>(width), finders, audit);
  });
}

} // namespace

FixOffer swizzleIndices(const CheckContext& context, const MeasuredAccess& measured) {
  const Array& array = measured.array;
  const SyntaxNode* variable = sharedVariableOf(measured, context);
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  if (!variable || &rootOf(*variable) != function || array.elementBytes == 0 || !array.bytes)
    return std::nullopt;
  const size_t dimensions = variable->children.size() - 1;
  if (dimensions == 0 || (dimensions > 1 && dimensions != array.extents.size())) return std::nullopt;
  const bool isFlat = dimensions == 1;
  const uint64_t width = isFlat ? gpu::kBanks * gpu::kBankBytes / array.elementBytes : array.extents.back();
  const std::optional<Swizzle> swizzle =
      bestSwizzleOf(measured.kernel, measured.run, measured.cost.array, width);
  if (!swizzle || *array.bytes / array.elementBytes % width != 0) return std::nullopt;

  Audit audit(context);
  const Nodes elements = auditElements(*variable, dimensions, audit);
  audit.seesWholeKernel(*function);
  audit.require(kernelsOf(*function, context).size() == 1, "one swizzle may not suit every instantiation");
  if (array.isDynamicShared) {
    const auto isSized = [&](const Launch* launch) {
      return launch->sharedBytes && launch->sharedBytes.value() == array.bytes;
    };
    audit.seesAllLaunches(*function);
    audit.require(!hasOtherView(*variable) && llvm::all_of(launchesOf(measured.kernel, context), isSized),
                  "the dynamic shared memory has another name or size too");
  }
  if (!audit.holds() || (!isFlat && !mayKeepToRows(elements, *variable, width, context, audit)))
    return std::nullopt;
  if (!keepsVectorsWhole(elements, swizzle->unit * array.elementBytes)) return std::nullopt;
  audit.compares(*function);

  Patch patch;
  const std::string helper = freshName("swizzled", function);
  for (const SyntaxNode* element : elements) {
    const SyntaxNode& index = (*element)[1];
    if (isFlat) {
      if (index.value != 0) patch.wrap(index, helper + "(", ")");
      continue;
    }
    const SyntaxNode& row = bare((*element)[0])[1];
    if (!isPure(row) || !row.isWritten) return std::nullopt;
    patch.replace(index, operandText(index) + " ^ (" +
                             maskText(operandText(row), swizzle->stride / width, *swizzle) + ")");
  }
  const std::string purpose =
      isFlat ? "Spreads the elements of '" + variable->name + "' that lie far apart over the banks."
             : "Each index of '" + variable->name +
                   "' XORs the column with the row, to spread a column over the banks.";
  if (isFlat)
    patch.surround(*variable->parent, "",
                   "// " + purpose + "\nauto " + helper + " = [](unsigned i) { return i ^ (" +
                       maskText("i", swizzle->stride, *swizzle) + "); };");
  else
    patch.surround(*variable->parent, "// " + purpose, "");
  FixOffer offer = audit.offer(patch, "swizzle the indices of '" + variable->name + "'");
  if (offer.fix) offer.fix->mayLeaveSomeCost = swizzle->unit > 1;
  return offer;
}

} // namespace cudalint::fixes
