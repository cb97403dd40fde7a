#include "analysis/facts/Variables.h"

#include "model/device/Primitive.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

constexpr unsigned kSharedAddressSpace = 3;
constexpr unsigned kConstantAddressSpace = 4;

std::string sourceNameOf(const llvm::Value& variable) {
  if (llvm::isa<llvm::AllocaInst>(variable)) return variable.getName().split('.').first.str();
  const std::string demangled = llvm::demangle(variable.getName().split("__static__").first);
  const llvm::StringRef name = demangled;
  return (name.contains("::") ? name.rsplit("::").second : name).str();
}

} // namespace

MemorySpace spaceOf(const llvm::Value& object) {
  if (llvm::isa<llvm::AllocaInst>(object)) return MemorySpace::Local;
  switch (object.getType()->getPointerAddressSpace()) {
  case kSharedAddressSpace: return MemorySpace::Shared;
  case kConstantAddressSpace: return MemorySpace::Constant;
  default: return MemorySpace::Global;
  }
}

bool isCompilerMade(const llvm::Value& object) {
  if (llvm::isa<llvm::AllocaInst>(object)) return object.getName().contains(kParameterCopySuffix);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&object);
  return global && global->hasPrivateLinkage();
}

llvm::DenseMap<const llvm::Value*, uint64_t> sharedOffsetsOf(const llvm::Function& kernel) {
  llvm::SmallSetVector<const llvm::Constant*, 16> used;
  const auto addOperands = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values())
      if (llvm::isa<llvm::ConstantExpr, llvm::GlobalVariable>(operand))
        used.insert(llvm::cast<llvm::Constant>(operand));
  };
  llvm::for_each(llvm::instructions(kernel), addOperands);
  for (size_t next = 0; next != used.size();)
    addOperands(*used[next++]);
  llvm::DenseMap<const llvm::Value*, uint64_t> offsets;
  if (llvm::none_of(used, [](const llvm::Constant* each) {
        return llvm::isa<llvm::GlobalVariable>(each) && spaceOf(*each) == MemorySpace::Shared;
      }))
    return offsets;
  uint64_t end = 0;
  for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (spaceOf(variable) != MemorySpace::Shared || variable.isDeclaration() || !used.contains(&variable))
      continue;
    const uint64_t start = offsets[&variable] = llvm::alignTo(end, variable.getAlign().valueOrOne());
    end = start + kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  return offsets;
}

Array describeVariable(const llvm::Value& variable, const llvm::DataLayout& layout) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&variable);
  llvm::Type* type =
      global ? global->getValueType() : llvm::cast<llvm::AllocaInst>(variable).getAllocatedType();
  Array array{.name = sourceNameOf(variable), .space = spaceOf(variable), .isScalar = !type->isArrayTy()};
  array.isHostWritable = global && global->isExternallyInitialized();
  if (!type->isSized()) return array;
  if (const uint64_t bytes = layout.getTypeAllocSize(type); bytes != 0) array.bytes = bytes;
  array.isDynamicShared = array.space == MemorySpace::Shared && global->isDeclaration();
  if (array.isDynamicShared) array.bytes.reset();
  for (; type->isArrayTy(); type = type->getArrayElementType())
    array.extents.push_back(type->getArrayNumElements());
  array.elementBytes = layout.getTypeAllocSize(type);
  return array;
}

} // namespace cudalint
