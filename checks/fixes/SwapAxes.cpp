// Exchanging x and y in the kernel and in each of its launches runs the same threads under other names, and
// so only changes which of them share a warp.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

bool isXOrY(llvm::StringRef name) { return name.ends_with("x") || name.ends_with("y"); }

std::string withOtherAxis(std::string name) {
  name.back() = name.back() == 'x' ? 'y' : 'x';
  return name;
}

/// The text of an extent, with `block.x` and `block.y` exchanged.
std::string mirroredText(const SyntaxNode& extent, const SyntaxNode* block) {
  std::string text = extent.text().str();
  const auto isOfBlock = [&](const SyntaxNode& part) {
    return block && part.is(Syntax::Member) && part[0].declaration == block && isXOrY(part.name);
  };
  for (const SyntaxNode* member : findAll(extent, isOfBlock))
    if (member->isAnchorWritten) text.replace(member->anchor - extent.begin, 1, withOtherAxis(member->name));
  return text;
}

bool swapExtents(const SyntaxNode& launch, LaunchPart part, const SyntaxNode& function, Patch& patch) {
  const SyntaxNode* x = extentOf(launch, part, 0);
  const SyntaxNode* y = extentOf(launch, part, 1);
  if (!x || !y) return false;
  const SyntaxNode* block = core(partOf(launch, LaunchPart::Block)).declaration;
  if (mirroredText(*y, block) == x->text()) return true;
  // Where the block is square its two sides need not be told apart.
  const SyntaxNode* width = extentOf(launch, LaunchPart::Block, 0);
  const SyntaxNode* height = extentOf(launch, LaunchPart::Block, 1);
  const auto usesBlockElsewhere = [&](const SyntaxNode& node) {
    return block && node.declaration == block && !isWithin(node, *x) && !isWithin(node, *y);
  };
  if (!width || !height ||
      (!hasSameText(*width, *height) &&
       (dependsOn(*x, usesBlockElsewhere) || dependsOn(*y, usesBlockElsewhere))))
    return false;
  patch.replace(*x, mirroredText(*y, block));
  patch.replace(*y, mirroredText(*x, block));
  return servesOnly(partOf(launch, part), function);
}

} // namespace

FixOffer swapAxes(const CheckContext& context, const MeasuredAccess& measured) {
  const bool isContiguousAlongY = std::abs(measured.cost.rowStride) == measured.access.bytes;
  if (!isContiguousAlongY || measured.run.block.y == 1) return std::nullopt;
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  if (!function || function->uses.empty() || isCooperative(measured.kernel, *function)) return std::nullopt;
  const auto hidesIndex = [](const SyntaxNode& node) {
    if (node.is(Syntax::Name))
      return !node.declaration &&
             llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, node.name);
    return node.declaration && node.declaration->is(Syntax::Function) &&
           dependsOnBuiltin(*node.declaration, "");
  };
  Audit audit(context);
  if (!audit.seesWholeKernel(*function) || !audit.seesAllLaunches(*function) ||
      !audit.understandsParts(*function, hidesIndex, [](const SyntaxNode&) { return false; }) ||
      !audit.require(!spells(*function, "__cluster_dims__") && !spells(*function, "__block_size__"),
                     "an attribute fixes the kernel's shape"))
    return audit.refusal();

  Patch patch;
  for (const SyntaxNode* launch : function->uses)
    if (isLaunch(*launch) && (!swapExtents(*launch, LaunchPart::Grid, *function, patch) ||
                              !swapExtents(*launch, LaunchPart::Block, *function, patch)))
      return std::nullopt;
  for (const SyntaxNode* builtin : findAll(
           *function, [](const SyntaxNode& node) { return node.is(Syntax::Builtin) && isXOrY(node.name); })) {
    if (!builtin->isAnchorWritten) return std::nullopt;
    patch.replace(*builtin, withOtherAxis(builtin->name));
  }
  FixOffer offer = audit.offer(patch, "swap x and y");
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
