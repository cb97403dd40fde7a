#include "frontend/normalize/UniformLoads.h"

#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

#include <map>

namespace cudalint {
namespace {

/// More than this are a table, not a handful of sizes.
constexpr size_t kMostLoadedSlots = 48;

/// What the kernel writes through, or lets out of its sight.
llvm::SmallPtrSet<const llvm::Value*, 8> changeableObjectsOf(const llvm::Function& kernel) {
  llvm::SmallVector<const llvm::Value*> objects;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel))
    if (instruction.mayWriteToMemory() || llvm::isa<llvm::PtrToIntInst>(instruction))
      for (const llvm::Value* operand : instruction.operands())
        if (operand->getType()->isPointerTy()) llvm::getUnderlyingObjects(operand, objects, nullptr, 0);
  return {objects.begin(), objects.end()};
}

std::optional<SlotSource> sourceOf(const llvm::Value& base, const llvm::APInt& offset,
                                   const llvm::LoadInst& load) {
  SlotSource source{.pointer = slotOf(base), .offset = offset.getSExtValue()};
  if (source.pointer) return source;
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&base);
  if (!variable || variable->getAddressSpace() == kSharedAddressSpace ||
      (variable->isConstant() && !variable->isExternallyInitialized()))
    return std::nullopt;
  source.variable = variable->getName();
  if (!variable->hasInitializer()) return source;
  const auto* initial = llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::ConstantFoldLoadFromConst(
      const_cast<llvm::Constant*>(variable->getInitializer()), load.getType(), offset, load.getDataLayout()));
  if (initial && !initial->isZero()) source.initialValue = initial->getSExtValue();
  return source;
}

} // namespace

void turnUniformLoadsIntoSlots(LoweredKernel& kernel) {
  const auto changeable = changeableObjectsOf(*kernel.function);
  std::map<std::tuple<const llvm::Value*, int64_t, unsigned>, llvm::Value*> parameters;
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.function)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (!load || !load->isSimple() || !load->getType()->isIntegerTy() ||
        load->getType()->getIntegerBitWidth() > 64)
      continue;
    llvm::APInt offset(load->getDataLayout().getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
    const llvm::Value* base =
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
    const std::optional<SlotSource> source =
        changeable.contains(base) ? std::nullopt : sourceOf(*base, offset, *load);
    const unsigned bits = load->getType()->getIntegerBitWidth();
    const std::tuple place{base, offset.getSExtValue(), bits};
    if (!source || (parameters.size() == kMostLoadedSlots && !parameters.contains(place))) continue;

    llvm::Value*& parameter = parameters[place];
    if (!parameter) {
      PrimitiveBuilder builder(&kernel.function->getEntryBlock().front());
      parameter = builder.call(Primitive::Parameter, load->getType(), builder.getInt32(kernel.slots.size()));
      kernel.slots.push_back({.parameter = Slot::kNoParameter, .bits = bits, .source = source});
    }
    load->replaceAllUsesWith(parameter);
  }
}

void nameLoadedSlots(std::vector<Slot>& slots) {
  for (Slot& slot : slots) {
    if (!slot.source) continue;
    const SlotSource& source = *slot.source;
    const Slot* pointer = source.pointer ? &slots[*source.pointer] : nullptr;
    const std::string base =
        pointer ? pointer->name : llvm::demangle(llvm::StringRef(source.variable).split("__static__").first);
    if (pointer && pointer->elementBytes == slot.bits / 8 && pointer->elementBytes != 0)
      slot.name = base + "[" + std::to_string(source.offset / pointer->elementBytes) + "]";
    else
      slot.name =
          !pointer && source.offset == 0 ? base : "byte " + std::to_string(source.offset) + " of " + base;
  }
}

} // namespace cudalint
