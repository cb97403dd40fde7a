#include "frontend/normalize/AsyncBuilder.h"
#include "frontend/normalize/PtxInstruction.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;

/// The fourth operand is a size, a predicate that says to ignore the source, or a cache policy.
Value* sourceBytesOfCopy(const PtxInstruction& ptx, Value* bytes) {
  if (ptx.operandCount() <= (ptx.modifiers().contains("cache_hint") ? 4 : 3)) return nullptr;
  const Value* held = ptx.registers.held(ptx.operand(3).ltrim('!'));
  if (!held || !held->getType()->isIntegerTy(1)) return ptx.word(3);
  return ptx.builder.CreateSelect(ptx.flag(3), ptx.builder.getInt32(0), bytes);
}

bool copy(const PtxInstruction& ptx) {
  auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(ptx.word(2));
  if (!bytes || !llvm::isPowerOf2_64(bytes->getZExtValue())) return false;
  AsyncBuilder(ptx.builder)
      .copy(ptx.address(0), ptx.registers.address(ptx.operand(1), false), bytes->getZExtValue(),
            sourceBytesOfCopy(ptx, bytes));
  return true;
}

/// The hardware clips a tensor copy to its tensor, so only the side in shared memory is an access. Reductions
/// into global memory are atomic, and are left out like it.
bool bulkCopy(const PtxInstruction& ptx) {
  llvm::SmallVector<bool, 2> areShared;
  for (const StringRef part : llvm::split(ptx.modifiers(), '.'))
    if (part.starts_with("shared") || part == "global") areShared.push_back(part != "global");
  if (areShared.size() != 2 || ptx.operandCount() < 2) return false;
  AsyncBuilder async(ptx.builder);
  Value* to = ptx.registers.address(ptx.operand(0), areShared[0]);
  Value* from = ptx.registers.address(ptx.operand(1), areShared[1]);
  const bool isTensor = ptx.has("tensor");
  const bool reduces = ptx.has("reduce");
  Value* bytes = isTensor ? async.boxOf(areShared[0] ? from : to) : ptx.word(2);
  if (!ptx.has("mbarrier")) {
    async.bulkRead(from, bytes, AsyncQueue::BulkRead);
    if (!isTensor && !reduces) async.bulkWrite(to, bytes, AsyncQueue::BulkWrite);
    return true;
  }
  const size_t barrierIndex = isTensor ? 2 : 3;
  Value* barrier = ptx.address(barrierIndex);
  if (!isTensor) async.bulkRead(from, bytes, AsyncQueue::BulkToBarrier);
  if (reduces)
    async.track(barrier, Completion::Bytes, bytes);
  else
    async.bulkWriteAndTrack(to, bytes, barrier,
                            ptx.has("multicast") ? ptx.word(barrierIndex + (ptx.has("im2col") ? 2 : 1))
                                                 : nullptr);
  return true;
}

bool storeToBarrier(const PtxInstruction& ptx) {
  if (!ptx.has("mbarrier")) return false;
  AsyncBuilder async(ptx.builder);
  const unsigned bytes = ptxMembersOf(ptx.operand(1)).size() * ptxBitsOf(ptx.typeName()) / 8;
  if (ptx.mnemonic() == "st")
    async.putInFlight(
        ptx.builder.CreateStore(ptx.builder.call(Primitive::Unknown, ptx.builder.chunkType(bytes), {}),
                                ptx.address(0)),
        AsyncQueue::BulkToBarrier);
  async.track(ptx.address(2), Completion::Bytes, ptx.builder.getInt32(bytes));
  return true;
}

bool useBarrier(const PtxInstruction& ptx) {
  const size_t addressIndex = ptx.destinations().empty() ? 0 : 1;
  if (!ptx.operand(addressIndex).starts_with("[")) return false;
  Value* argument = ptx.operandCount() > addressIndex + 1 ? ptx.word(addressIndex + 1) : nullptr;
  Value* result = AsyncBuilder(ptx.builder).mbarrier(ptx.modifiers(), ptx.address(addressIndex), argument);
  if (result && addressIndex == 1) ptx.registers.write(ptx.operand(0), result);
  return result != nullptr;
}

} // namespace

bool translateAsyncWork(const PtxInstruction& instruction) {
  const StringRef mnemonic = instruction.mnemonic();
  AsyncBuilder async(instruction.builder);
  if (mnemonic == "mbarrier") return useBarrier(instruction);
  if (mnemonic == "mapa") {
    Value* mapped = async.mapShared(instruction.address(1), instruction.word(2));
    instruction.registers.write(instruction.operand(0), mapped);
    return true;
  }
  if (!instruction.has("async")) return false;
  if (mnemonic == "st" || mnemonic == "red") return storeToBarrier(instruction);
  if (mnemonic != "cp") return false;
  if (instruction.has("prefetch") ||
      async.group(instruction.modifiers().split('.').second,
                  instruction.operandCount() == 1 ? instruction.word(0) : nullptr))
    return true;
  if (instruction.has("bulk")) return bulkCopy(instruction);
  if (!instruction.has("mbarrier")) return copy(instruction);
  async.track(instruction.address(0),
              instruction.has("noinc") ? Completion::Arrives : Completion::HoldsPhase);
  return true;
}

} // namespace cudalint
