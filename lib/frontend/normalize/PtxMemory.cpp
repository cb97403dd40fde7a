#include "frontend/normalize/PtxInstruction.h"

namespace cudalint {
namespace {

using llvm::Value;

llvm::Type* transferType(const PtxInstruction& ptx, size_t members) {
  return members == 1 ? ptx.type() : llvm::FixedVectorType::get(ptx.type(), members);
}

template <typename Transfer>
void applyOrdering(const PtxInstruction& ptx, Transfer* transfer) {
  transfer->setVolatile(ptx.has("volatile"));
  if (const MemoryOrder order = ptx.order();
      ptx.has("relaxed") || llvm::isStrongerThanMonotonic(order.ordering))
    transfer->setAtomic(order.ordering, ptx.builder.syncScopeOf(order.scope));
  if (ptx.has("cg") || ptx.has("cv")) ptx.builder.tag(transfer, kUncachedTag);
}

bool load(const PtxInstruction& ptx) {
  const auto members = ptx.destinations();
  if (members.empty()) return false;
  llvm::LoadInst* loaded = ptx.builder.CreateLoad(transferType(ptx, members.size()), ptx.address(1));
  applyOrdering(ptx, loaded);
  for (const auto [index, name] : llvm::enumerate(members)) {
    Value* member = members.size() == 1 ? loaded : ptx.builder.CreateExtractElement(loaded, index);
    llvm::Type* wide = ptx.registers.typeOf(name);
    ptx.registers.write(
        name, ptx.isSigned() && wide->isIntegerTy() ? ptx.builder.CreateSExtOrTrunc(member, wide) : member);
  }
  return true;
}

bool store(const PtxInstruction& ptx) {
  const auto members = ptxMembersOf(ptx.operand(1));
  Value* stored = llvm::PoisonValue::get(transferType(ptx, members.size()));
  for (const auto [index, name] : llvm::enumerate(members)) {
    Value* member = ptx.registers.read(name, ptx.type());
    stored = members.size() == 1 ? member : ptx.builder.CreateInsertElement(stored, member, index);
  }
  applyOrdering(ptx, ptx.builder.CreateStore(stored, ptx.address(0)));
  return true;
}

bool atomic(const PtxInstruction& ptx, size_t addressIndex) {
  std::string operation =
      ptx.statement.oneOf({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}).str();
  if (ptx.typeName().starts_with("u") && (operation == "min" || operation == "max")) operation.insert(0, "u");
  llvm::Type* valueType = ptx.type();
  if (ptx.typeName().contains('f')) {
    const unsigned bits = valueType->getIntegerBitWidth();
    valueType = bits == 64   ? ptx.builder.getDoubleTy()
                : bits == 32 ? ptx.builder.getFloatTy()
                             : ptx.builder.getHalfTy();
  }
  llvm::SmallVector<Value*> values{ptx.registers.read(ptx.operand(addressIndex + 1), valueType)};
  if (operation == "cas") values.push_back(ptx.input(addressIndex + 2));
  Value* old = ptx.builder.atomic(operation, ptx.address(addressIndex), values, ptx.order());
  if (old && addressIndex == 1) ptx.registers.write(ptx.operand(0), old);
  return old != nullptr;
}

} // namespace

bool translateMemoryAccess(const PtxInstruction& instruction) {
  const llvm::StringRef mnemonic = instruction.mnemonic();
  if (instruction.has("async") || instruction.has("bulk")) return false;
  if (mnemonic == "ld" || mnemonic == "ldu") return load(instruction);
  if (mnemonic == "st") return store(instruction);
  return (mnemonic == "atom" || mnemonic == "red") && atomic(instruction, mnemonic == "atom" ? 1 : 0);
}

} // namespace cudalint
