// What each pointer of a launch may point into, and what may write there.
#include "analysis/facts/Variables.h"
#include "analysis/prove/Addresses.h"
#include "analysis/prove/Forwarding.h"
#include "analysis/prove/ProofLaunch.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace cudalint {

bool Target::mayOverlap(const Target& other) const {
  return objects.empty() || other.objects.empty() ||
         llvm::any_of(objects, [&](const void* object) { return llvm::is_contained(other.objects, object); });
}

const llvm::Value* ProofLaunch::forwardedValueOf(const llvm::LoadInst& load) {
  const llvm::Value* value = soleValueOf(load, kernel.facts.structure);
  if (value) assumptions.insert("an index into an array in a local struct stays within that array");
  return value;
}

/// A pointer that the host has left at a fixed place is as good as an argument.
Target ProofLaunch::targetBehind(const llvm::LoadInst& load) {
  if (const llvm::Value* stored = forwardedValueOf(load))
    return llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(stored) ? Target() : targetOf(stored);
  int64_t offset = 0;
  const llvm::Value* base =
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  if (!load.isSimple() ||
      (primitiveOf(*base) != Primitive::Parameter && !llvm::isa<llvm::GlobalVariable>(base)))
    return {};
  // Its initial value may point into another variable.
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(base);
      variable && variable->hasInitializer() && variable->getInitializer()->needsRelocation())
    return {};
  const Target& holder = targetOf(base);
  const std::optional<int64_t> start = holder.slot ? slots[*holder.slot].constant() : 0;
  const auto writesHolder = [&](const auto& access) {
    const llvm::Value* address = addressOf(*std::get<1>(access).instruction);
    const auto* loaded = llvm::dyn_cast<llvm::LoadInst>(llvm::getUnderlyingObject(address, 0));
    return std::get<0>(access).op != AccessOp::Load &&
           (!loaded || soleValueOf(*loaded, kernel.facts.structure)) && targetOf(address).mayOverlap(holder);
  };
  if (!start || holder.space == MemorySpace::Shared ||
      llvm::any_of(llvm::zip(kernel.described.accesses, kernel.facts.accesses), writesHolder))
    return {};
  assumptions.insert("pointers that are loaded from different places overlap neither each other, nor the "
                     "arguments, nor variables");
  return {.objects = {&*places_.emplace(idOf(holder.objects.front()), *start + offset).first},
          .name = "a pointer in " + holder.name,
          .mayBeNull = true};
}

Target ProofLaunch::targetOfSlot(unsigned slot) {
  const Slot& pointer = kernel.facts.lowered.slots[slot];
  Target target{.objects = {&pointer}, .name = pointer.name, .slot = slot};
  const std::optional<BufferPointer>& given = case_.slotPointers[slot];
  if (!given || !given->buffer) return target;
  const Buffer& buffer = isolated_.buffers[*given->buffer];
  target.objects = {&buffer};
  if (buffer.bytes) target.bytes = numberOf(buffer.bytes);
  if (buffer.bytes && buffer.kind == BufferKind::Unknown)
    assumptions.insert("'" + pointer.name + "' is as long as its sizes say");
  if (buffer.isGlobalVariable)
    for (const llvm::GlobalVariable& variable : kernel.facts.structure.function().getParent()->globals())
      if (spaceOf(variable) != MemorySpace::Shared) target.objects.push_back(&variable);
  return target;
}

Target ProofLaunch::targetOfObject(const llvm::Value& object) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&object)) return targetBehind(*load);
  if (const std::optional<RebuiltPointer> rebuilt = rebuiltPointerOf(object)) {
    // Only an address of shared memory fits 32 bits.
    const Target& target = targetOf(rebuilt->base);
    return target.space == MemorySpace::Shared ? target : Target();
  }
  if (primitiveOf(object) == Primitive::Parameter) return targetOfSlot(selectorOf(object));
  Target target{.objects = {&object}, .space = spaceOf(object)};
  if (!llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(object)) return {};
  const Array array = describeVariable(object, kernel.facts.structure.function().getDataLayout());
  target.name = array.name;
  if (array.bytes) target.bytes = Integers::constant(*array.bytes);
  // All dynamic shared arrays start at one address.
  if (array.isDynamicShared) target.objects = {this};
  if (array.isDynamicShared && case_.launch.sharedBytes) target.bytes = numberOf(case_.launch.sharedBytes);
  return target;
}

const Target& ProofLaunch::targetOf(const llvm::Value* pointer) {
  // Until it is found, it may be anything.
  const auto [known, isNew] = targets_.try_emplace(pointer);
  if (!isNew) return known->second;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  const size_t all = objects.size();
  llvm::erase_if(objects, llvm::IsaPred<llvm::ConstantPointerNull, llvm::UndefValue>);
  Target target;
  for (const llvm::Value* object : objects) {
    Target one = targetOfObject(*object);
    if (one.objects.empty() || (object != objects.front() && one.space != target.space)) return known->second;
    if (object == objects.front()) {
      target = std::move(one);
      continue;
    }
    for (const void* each : one.objects)
      if (!llvm::is_contained(target.objects, each)) target.objects.push_back(each);
    if (!one.bytes || !target.bytes || one.bytes->terms != target.bytes->terms) target.bytes.reset();
    target.slot.reset();
    target.mayBeNull |= one.mayBeNull;
  }
  target.mayBeNull |= objects.size() != all;
  return known->second = std::move(target);
}

llvm::SmallVector<const llvm::Instruction*> ProofLaunch::writersOf(const Target& target) const {
  llvm::SmallVector<const llvm::Instruction*> writers;
  for (const auto& [writer, written] : writers_)
    if (target.mayOverlap(*written)) writers.push_back(writer);
  return writers;
}

bool ProofLaunch::isWritten(const Target& target) const {
  return llvm::any_of(writers_, [&](const auto& writer) { return target.mayOverlap(*writer.second); });
}

const Slot* ProofLaunch::overwrittenSlot() {
  const llvm::Module& module = *kernel.facts.structure.function().getParent();
  for (const Slot& slot : kernel.facts.lowered.slots) {
    if (!slot.source) continue;
    const Target holder = slot.source->pointer ? targetOfSlot(*slot.source->pointer)
                                               : targetOf(module.getNamedValue(slot.source->variable));
    if (llvm::any_of(llvm::make_second_range(writers_), [&](const Target* written) {
          return !written->objects.empty() && holder.mayOverlap(*written);
        }))
      return &slot;
  }
  return nullptr;
}

} // namespace cudalint
