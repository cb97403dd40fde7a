#include "analysis/prove/Forwarding.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

/// Whether that byte of a value of the type belongs to an array.
bool liesInArray(llvm::Type* type, uint64_t offset, const llvm::DataLayout& layout) {
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  // A union's type is that of one member, and another may be an array.
  if (record && record->hasName() && record->getName().starts_with("union.")) return true;
  if (!record || offset >= layout.getTypeAllocSize(record)) return record || type->isArrayTy();
  const llvm::StructLayout& members = *layout.getStructLayout(record);
  const unsigned member = members.getElementContainingOffset(offset);
  return liesInArray(record->getElementType(member), offset - members.getElementOffset(member), layout);
}

/// Nothing if its address gets anywhere else than into accesses.
std::optional<llvm::SmallVector<const llvm::StoreInst*>> storesTo(const llvm::AllocaInst& variable) {
  llvm::SmallVector<const llvm::StoreInst*> stores;
  llvm::SetVector<const llvm::Value*> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (const llvm::User* user : pointers[next]->users()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (llvm::isa<llvm::GEPOperator>(user))
        pointers.insert(user);
      else if (store && store->getValueOperand() != pointers[next])
        stores.push_back(store);
      else if (!llvm::isa<llvm::LoadInst>(user) && primitiveOf(*user) != Primitive::Keep)
        return std::nullopt;
    }
  }
  return stores;
}

} // namespace

const llvm::Value* soleValueOf(const llvm::LoadInst& load, const Structure& structure) {
  const llvm::DataLayout& layout = load.getDataLayout();
  int64_t start = 0;
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), start, layout));
  if (!variable || start < 0 || liesInArray(variable->getAllocatedType(), start, layout)) return nullptr;
  const auto bytesOf = [&](const llvm::Value& value) {
    return static_cast<int64_t>(layout.getTypeStoreSize(value.getType()));
  };
  const llvm::StoreInst* sole = nullptr;
  for (const llvm::StoreInst* store :
       storesTo(*variable).value_or(llvm::SmallVector<const llvm::StoreInst*>())) {
    int64_t offset = 0;
    const llvm::Value* base =
        llvm::GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset, layout);
    if (base != variable) {
      // An index of its own must start from an array, or it may walk over the members.
      const auto& indexed = llvm::cast<llvm::GEPOperator>(*base);
      if (store->getMetadata(kBulkTag) ||
          llvm::GetPointerBaseWithConstantOffset(indexed.getPointerOperand(), offset, layout) != variable ||
          offset < 0 || !liesInArray(variable->getAllocatedType(), offset, layout))
        return nullptr;
    } else if (offset < start + bytesOf(load) && start < offset + bytesOf(*store->getValueOperand())) {
      if (sole || offset != start || store->getValueOperand()->getType() != load.getType()) return nullptr;
      sole = store;
    }
  }
  return sole && structure.dominators().dominates(sole, &load) ? sole->getValueOperand() : nullptr;
}

} // namespace cudalint
