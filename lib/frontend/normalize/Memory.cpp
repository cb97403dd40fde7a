#include "frontend/normalize/Memory.h"

#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

using llvm::Value;

constexpr unsigned kWidestAccess = 16;
constexpr unsigned kMostUnrolledChunks = 32;

void forEachScalar(llvm::Type* type, unsigned offset, const llvm::DataLayout& layout,
                   llvm::function_ref<void(llvm::Type*, unsigned)> visit) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      forEachScalar(member, offset + layout.getStructLayout(record)->getElementOffset(index), layout, visit);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type* element = type->getContainedType(0);
    const uint64_t stride = layout.getTypeAllocSize(element);
    for (uint64_t at = 0; stride != 0 && at < layout.getTypeAllocSize(type); at += stride)
      forEachScalar(element, offset + at, layout, visit);
  } else {
    visit(type, offset);
  }
}

bool isOnlyCopiedInto(const Value& pointer) {
  return llvm::all_of(pointer.users(), [&](const llvm::User* user) {
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user))
      return copy->getRawSource() != &pointer;
    return llvm::isa<llvm::GetElementPtrInst>(user) && isOnlyCopiedInto(*user);
  });
}

void keepIfOverrun(llvm::Instruction& access, Value& pointer, uint64_t bytes) {
  const llvm::DataLayout& layout = access.getDataLayout();
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer.getType()), 0);
  Value* object = pointer.stripAndAccumulateConstantOffsets(layout, offset, true);
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(object);
  const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(object);
  if (variable ? variable->isArrayAllocation() : !table || !table->isConstant() || table->isDeclaration())
    return;
  const uint64_t size =
      layout.getTypeAllocSize(variable ? variable->getAllocatedType() : table->getValueType());
  if (bytes == 0 || (bytes <= size && offset.ule(size - bytes))) return;
  if (variable) PrimitiveBuilder(&access).call(Primitive::Keep, object);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access); load && table) load->setVolatile(true);
}

void expand(llvm::MemIntrinsic& intrinsic) {
  auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&intrinsic);
  llvm::Align alignment = std::min(intrinsic.getDestAlign().valueOrOne(), llvm::Align(kWidestAccess));
  if (transfer) alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(intrinsic.getLength());
  const llvm::Align chunk =
      length ? llvm::commonAlignment(alignment, length->getZExtValue()) : llvm::Align(1);

  PrimitiveBuilder builder(&intrinsic);
  llvm::Type* type = builder.chunkType(chunk.value());
  const auto moveChunk = [&](Value* offset, bool isBulk) {
    Value* value = nullptr;
    if (transfer) {
      value = builder.CreateAlignedLoad(type, builder.CreatePtrAdd(transfer->getRawSource(), offset), chunk);
      if (isBulk) builder.tag(value, kBulkTag);
    } else {
      Value* byte = llvm::cast<llvm::MemSetInst>(intrinsic).getValue();
      value = builder.CreateBitCast(builder.CreateVectorSplat(chunk.value(), byte), type);
    }
    Value* store =
        builder.CreateAlignedStore(value, builder.CreatePtrAdd(intrinsic.getRawDest(), offset), chunk);
    if (isBulk) builder.tag(store, kBulkTag);
  };

  if (length && length->getZExtValue() <= kMostUnrolledChunks * chunk.value()) {
    // The compiler may well find a wider alignment than that of a byte copy.
    for (uint64_t offset = 0; offset < length->getZExtValue(); offset += chunk.value())
      moveChunk(builder.getInt64(offset), chunk == 1 && length->getZExtValue() > 4);
    return;
  }
  Value* chunks = builder.CreateLShr(intrinsic.getLength(), llvm::Log2(chunk));
  builder.when(builder.CreateIsNotNull(chunks), {}, [&] {
    builder.repeat(chunks,
                   [&](Value* index) { moveChunk(builder.CreateShl(index, llvm::Log2(chunk)), true); });
    return llvm::SmallVector<Value*>();
  });
}

} // namespace

std::vector<Slot> splitParameters(llvm::Function& kernel) {
  std::vector<Slot> slots;
  const llvm::DataLayout& layout = kernel.getDataLayout();
  PrimitiveBuilder builder(&kernel.getEntryBlock().front());
  for (llvm::Argument& argument : kernel.args()) {
    llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    llvm::AllocaInst* copy = builder.CreateAlloca(type, nullptr, argument.getName() + kParameterCopySuffix);
    forEachScalar(type, 0, layout, [&](llvm::Type* scalar, unsigned offset) {
      Value* value = builder.call(Primitive::Parameter, scalar, builder.getInt32(slots.size()));
      builder.CreateStore(value, builder.CreatePtrAdd(copy, builder.getInt64(offset)));
      slots.push_back({.parameter = argument.getArgNo(),
                       .offset = offset,
                       .kind = scalar->isPointerTy()   ? Slot::Kind::Pointer
                               : scalar->isIntegerTy() ? Slot::Kind::Integer
                                                       : Slot::Kind::Real,
                       .bits = std::min<unsigned>(64, layout.getTypeSizeInBits(scalar)),
                       .name = argument.getName().str(),
                       .isRestrict = argument.hasNoAliasAttr()});
    });
    argument.replaceAllUsesWith(argument.hasByValAttr() ? static_cast<Value*>(copy)
                                                        : builder.CreateLoad(type, copy));
  }
  return slots;
}

void dropUnreadMembers(llvm::Function& kernel, std::vector<Slot>& slots) {
  constexpr size_t kManySlots = 128;
  if (slots.size() <= kManySlots) return;
  std::vector<llvm::SmallVector<llvm::CallInst*, 1>> reads(slots.size());
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        call && primitiveNamed(call->getCalledOperand()->getName()) == Primitive::Parameter)
      reads[llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue()].push_back(call);
  std::vector<Slot> kept;
  for (const auto [slot, calls] : llvm::zip(slots, reads)) {
    if (calls.empty() && slot.offset != 0 && slot.kind != Slot::Kind::Pointer) continue;
    for (llvm::CallInst* call : calls)
      call->setArgOperand(0, llvm::ConstantInt::get(call->getArgOperand(0)->getType(), kept.size()));
    kept.push_back(std::move(slot));
  }
  slots = std::move(kept);
}

llvm::SmallVector<llvm::Instruction*> pinStoredArrays(llvm::Function& function) {
  llvm::SmallSetVector<llvm::AllocaInst*, 4> arrays;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      if (auto* array =
              llvm::dyn_cast<llvm::AllocaInst>(store->getValueOperand()->stripInBoundsConstantOffsets());
          array && array->getAllocatedType()->isArrayTy())
        arrays.insert(array);
  return llvm::map_to_vector(arrays, [](llvm::AllocaInst* array) -> llvm::Instruction* {
    return PrimitiveBuilder(array->getNextNode()).call(Primitive::Keep, array);
  });
}

void keepOverrunArrays(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
      keepIfOverrun(instruction, *pointer,
                    function.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction)));
    auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    if (const auto* bytes = bulk ? llvm::dyn_cast<llvm::ConstantInt>(bulk->getLength()) : nullptr)
      for (Value* end : bulk->args())
        if (end->getType()->isPointerTy()) keepIfOverrun(instruction, *end, bytes->getZExtValue());
  }
}

void keepUnusedLoads(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    // What SROA leaves of a struct copy is no load that the user wrote.
    if (!load || !load->use_empty() || load->getName().contains("copyload")) continue;
    if (!llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(load->getPointerOperand(), 0)))
      PrimitiveBuilder(load->getNextNode()).call(Primitive::Keep, load);
  }
}

void expandMemoryIntrinsics(llvm::Function& kernel) {
  llvm::SmallVector<llvm::MemIntrinsic*> intrinsics;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (auto* intrinsic = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) intrinsics.push_back(intrinsic);
  for (llvm::MemIntrinsic* intrinsic : intrinsics) {
    const Value* target = llvm::getUnderlyingObject(intrinsic->getRawDest(), 0);
    if (!llvm::isa<llvm::AllocaInst>(target) || !isOnlyCopiedInto(*target)) expand(*intrinsic);
    intrinsic->eraseFromParent();
  }
}

} // namespace cudalint
