#include "frontend/lower/StatedBlock.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace cudalint {

std::optional<StatedBlock> statedBlockOf(const clang::FunctionDecl& kernel) {
  const auto read = [&](const clang::Expr* size) -> uint64_t {
    if (size == nullptr || size->isValueDependent()) return 1;
    return size->getIntegerConstantExpr(kernel.getASTContext())
        .value_or(llvm::APSInt::get(1))
        .getLimitedValue();
  };
  for (const clang::AnnotateAttr* note : kernel.specific_attrs<clang::AnnotateAttr>()) {
    if (note->getAnnotation() != "cudalint_block_size") continue;
    StatedBlock stated;
    if (const auto* cluster = kernel.getAttr<clang::CUDAClusterDimsAttr>())
      for (const auto [axis, size] :
           llvm::enumerate(std::array{cluster->getX(), cluster->getY(), cluster->getZ()}))
        stated.cluster[axis] = read(size);
    for (const auto [index, size] : llvm::enumerate(note->args()))
      (index < kAxes ? stated.block : stated.cluster)[index % kAxes] = read(size);
    return stated;
  }
  return std::nullopt;
}

void applyStatedBlocks(llvm::ArrayRef<EmittedKernel> kernels, HostModel& host) {
  for (Launch& launch : host.launches) {
    const clang::FunctionDecl* kernel = kernels[launch.kernel].declaration;
    const std::optional<StatedBlock> stated = kernel != nullptr ? statedBlockOf(*kernel) : std::nullopt;
    for (unsigned axis = 0; stated && axis < kAxes; ++axis) {
      Term& grid = launch.grid[axis];
      launch.block[axis] = Term::constant(stated->block[axis], launch.block[axis].bits());
      if (stated->cluster[axis] != 1) grid = grid * Term::constant(stated->cluster[axis], grid.bits());
    }
  }
}

} // namespace cudalint
