#include "frontend/normalize/PtxRegisters.h"

#include "frontend/normalize/PtxSyntax.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Operator.h>

namespace cudalint {

using llvm::StringRef;
using llvm::Value;

namespace {

std::string operandName(unsigned index) { return "$" + std::to_string(index); }

std::optional<int64_t> literalOf(StringRef text) {
  int64_t value = 0;
  const bool isRealBits = text.consume_front_insensitive("0f") || text.consume_front_insensitive("0d");
  if (text.rtrim("uU").getAsInteger(isRealBits ? 16 : 0, value)) return std::nullopt;
  return value;
}

} // namespace

PtxRegisters::PtxRegisters(llvm::CallInst& call, PrimitiveBuilder& builder) : call_(call), builder_(builder) {
  if (auto* outputs = llvm::dyn_cast<llvm::StructType>(call.getType()))
    outputTypes_.assign(outputs->element_begin(), outputs->element_end());
  else if (!call.getType()->isVoidTy())
    outputTypes_.push_back(call.getType());

  unsigned operand = 0;
  unsigned argument = 0;
  for (const auto& constraint : llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    if (constraint.Type == llvm::InlineAsm::isClobber) continue;
    if (constraint.hasArg()) {
      unsigned tiedOutput = 0;
      const bool isTied =
          !constraint.Codes.empty() && !StringRef(constraint.Codes[0]).getAsInteger(10, tiedOutput);
      values_[operandName(isTied ? tiedOutput : operand)] = call.getArgOperand(argument++);
    }
    ++operand;
  }
}

Value* PtxRegisters::read(StringRef operand, llvm::Type* type) {
  if (operand.consume_front("!")) return builder_.CreateNot(read(operand, type));
  if (operand.starts_with("{") && type->isIntegerTy()) {
    const auto members = ptxMembersOf(operand);
    const unsigned bits = std::max<unsigned>(1, type->getIntegerBitWidth() / members.size());
    Value* packed = llvm::ConstantInt::get(type, 0);
    for (const auto [index, member] : llvm::enumerate(members)) {
      Value* part = builder_.CreateZExt(read(member, builder_.getIntNTy(bits)), type);
      packed = builder_.CreateOr(packed, builder_.CreateShl(part, index * bits));
    }
    return packed;
  }
  Value* value = held(operand);
  if (!value) value = builder_.specialRegister(operand.ltrim('%'));
  if (const std::optional<int64_t> literal = literalOf(operand); literal && !value)
    value = builder_.getInt64(*literal);
  if (value) return builder_.reinterpret(value, type);
  // A clock differs from lane to lane; what else is left, such as an environment register, does not.
  if (operand.contains("clock") || operand.contains("timer"))
    return builder_.call(Primitive::Unknown, type, {});
  return builder_.approximate(operand, type, {});
}

Value* PtxRegisters::address(StringRef operand, bool isShared) {
  const auto [base, displacement] = operand.trim("[]").split(',').first.split('+');
  Value* pointer = held(base);
  if (auto* conversion = llvm::dyn_cast_or_null<llvm::PtrToIntOperator>(pointer))
    pointer = conversion->getPointerOperand();
  if (!pointer || !pointer->getType()->isPointerTy())
    pointer = builder_.CreateIntToPtr(read(base, builder_.getInt64Ty()),
                                      builder_.getPtrTy(isShared ? kSharedAddressSpace : 0));
  if (displacement.empty()) return pointer;
  return builder_.CreatePtrAdd(pointer, read(displacement, builder_.getInt32Ty()));
}

void PtxRegisters::write(StringRef operand, Value* value) {
  if (!operand.starts_with("{") || !value->getType()->isIntegerTy()) {
    values_[operand.trim("{}")] = value;
    return;
  }
  const auto members = ptxMembersOf(operand);
  const unsigned bits = std::max<unsigned>(1, value->getType()->getIntegerBitWidth() / members.size());
  for (const auto [index, member] : llvm::enumerate(members))
    values_[member] =
        builder_.CreateTrunc(builder_.CreateLShr(value, index * bits), builder_.getIntNTy(bits));
}

llvm::SmallVector<Value*> PtxRegisters::inputsAmong(llvm::ArrayRef<std::string> operands) {
  llvm::SmallVector<Value*> inputs;
  for (const StringRef operand : operands)
    for (const StringRef member : ptxMembersOf(operand.trim("[]")))
      if (Value* value = held(member.trim("{}"))) inputs.push_back(value);
  return inputs;
}

llvm::Type* PtxRegisters::typeOf(StringRef operand) const {
  unsigned index = 0;
  const bool isOutput =
      operand.consume_front("$") && !operand.getAsInteger(10, index) && index < outputTypes_.size();
  return isOutput ? outputTypes_[index] : builder_.getInt32Ty();
}

void PtxRegisters::spill(llvm::ArrayRef<StringRef> names) {
  for (const StringRef name : names) {
    Value* value = held(name);
    if (!value) continue;
    llvm::AllocaInst*& slot = spilled_[name.str()];
    if (!slot)
      slot = llvm::IRBuilder<>(&call_.getFunction()->getEntryBlock().front()).CreateAlloca(value->getType());
    builder_.CreateStore(builder_.reinterpret(value, slot->getAllocatedType()), slot);
  }
}

void PtxRegisters::reload() {
  for (const auto& [name, slot] : spilled_)
    values_[name] = builder_.CreateLoad(slot->getAllocatedType(), slot);
}

Value* PtxRegisters::result() {
  if (outputTypes_.empty()) return nullptr;
  if (!call_.getType()->isStructTy()) return read("$0", outputTypes_[0]);
  Value* all = llvm::PoisonValue::get(call_.getType());
  for (const auto [index, type] : llvm::enumerate(outputTypes_))
    all = builder_.CreateInsertValue(all, read(operandName(index), type), index);
  return all;
}

} // namespace cudalint
