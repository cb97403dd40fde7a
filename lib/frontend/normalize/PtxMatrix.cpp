#include "frontend/normalize/AsyncBuilder.h"
#include "frontend/normalize/MatrixBuilder.h"
#include "frontend/normalize/PtxInstruction.h"

namespace cudalint {
namespace {

bool moveFragment(const PtxInstruction& ptx) {
  const std::optional<MatrixShape> shape = MatrixShape::in(ptx.modifiers());
  const llvm::StringRef use = ptx.statement.oneOf({"a", "b", "c", "d"});
  if (!shape || use.empty()) return false;
  const unsigned bits = ptx.has("b1") ? 1 : ptx.has("s4") || ptx.has("u4") ? 4 : ptxBitsOf(ptx.typeName());
  MatrixBuilder(ptx.builder)
      .moveFragment(ptx.address(ptx.has("load") ? 1 : 0), ptx.operandCount() > 2 ? ptx.word(2) : nullptr,
                    Fragment::of(use[0], *shape, bits), ptx.builder.getInt1(ptx.has("col")), ptx.has("load"));
  return true;
}

/// Operands: the result, a, b, whether to add, and for reals two signs; then, for 16-bit types, whether each
/// operand in shared memory is transposed.
bool multiplyAsync(const PtxInstruction& ptx) {
  const std::optional<MatrixShape> shape = MatrixShape::in(ptx.modifiers());
  if (!shape || ptx.has("sp")) return false;
  const bool hasLeftInRegisters = ptx.operand(1).starts_with("{");
  const auto read = [&](size_t index, unsigned extent, size_t transposeIndex) {
    const auto* flag = transposeIndex < ptx.operandCount()
                           ? llvm::dyn_cast<llvm::ConstantInt>(ptx.word(transposeIndex))
                           : nullptr;
    return MatrixBuilder(ptx.builder)
        .readOperand(ptx.registers.read(ptx.operand(index), ptx.builder.getInt64Ty()), extent,
                     flag && !flag->isZero());
  };
  return hasLeftInRegisters ? read(2, shape->n, 6) : read(1, shape->m, 6) && read(2, shape->n, 7);
}

bool useWarpgroup(const PtxInstruction& ptx) {
  if (ptx.has("mma_async")) return multiplyAsync(ptx);
  AsyncBuilder(ptx.builder).group(ptx.modifiers(), ptx.operandCount() == 1 ? ptx.word(0) : nullptr);
  // A product is the whole warpgroup's, so one thread may tell others that it is done.
  if (ptx.has("wait_group")) MatrixBuilder(ptx.builder).syncWarpgroup();
  return true;
}

bool touchMemory(const PtxInstruction& ptx) {
  const llvm::StringRef mnemonic = ptx.mnemonic();
  if (mnemonic == "wgmma") return useWarpgroup(ptx);
  if (mnemonic == "wmma") return !ptx.has("mma") && moveFragment(ptx);
  if (mnemonic != "ldmatrix" && mnemonic != "stmatrix") return false;
  const bool isLoad = mnemonic == "ldmatrix";
  MatrixBuilder(ptx.builder)
      .moveRows(ptx.address(isLoad ? 1 : 0),
                ptx.has("x4")   ? 32
                : ptx.has("x2") ? 16
                                : 8,
                isLoad);
  return true;
}

} // namespace

bool translateMatrixAccess(const PtxInstruction& instruction) {
  if (!touchMemory(instruction)) return false;
  if (!instruction.operand(0).starts_with("{")) return true;
  // One value stands for all of a fragment, which may have 128 registers.
  llvm::Value* unknown = instruction.builder.call(Primitive::Unknown, instruction.builder.getInt32Ty(), {});
  for (const llvm::StringRef name : instruction.destinations())
    instruction.registers.write(name, unknown);
  return true;
}

} // namespace cudalint
