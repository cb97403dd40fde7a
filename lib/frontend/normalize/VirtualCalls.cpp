#include "frontend/normalize/VirtualCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

namespace cudalint {
namespace {

/// The offset to the top and the type's description stand before the functions.
constexpr unsigned kVtableHeader = 2;
constexpr size_t kMostOverriders = 8;

/// Only a class of which there are whole objects, and not just base parts, has a C1 constructor.
bool isConstructed(const llvm::GlobalVariable& vtable) {
  llvm::StringRef name = vtable.getName().drop_front(llvm::StringRef("_ZTV").size());
  if (name.consume_front("N")) name = name.drop_back();
  const std::string constructor = ("_ZN" + name + "C1").str();
  return llvm::any_of(*vtable.getParent(),
                      [&](const llvm::Function& each) { return each.getName().starts_with(constructor); });
}

/// Which entry of a vtable a call goes through.
std::optional<unsigned> entryOf(const llvm::CallInst& call) {
  const auto* function = llvm::dyn_cast<llvm::LoadInst>(call.getCalledOperand());
  if (!function) return std::nullopt;
  const llvm::DataLayout& layout = call.getDataLayout();
  llvm::APInt offset(layout.getIndexTypeSizeInBits(function->getPointerOperandType()), 0);
  const auto* vtable = llvm::dyn_cast<llvm::LoadInst>(
      function->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!vtable || !vtable->getName().starts_with("vtable")) return std::nullopt;
  return offset.getZExtValue() / layout.getPointerSize();
}

/// All references are alike in the IR, but for the size of what they refer to.
bool takesSameTypes(const llvm::Function& function, const llvm::CallInst& call) {
  return function.getFunctionType() == call.getFunctionType() &&
         llvm::all_of(llvm::drop_begin(function.args()), [&](const llvm::Argument& parameter) {
           return function.getParamDereferenceableBytes(parameter.getArgNo()) ==
                  call.getParamDereferenceableBytes(parameter.getArgNo());
         });
}

llvm::SmallSetVector<llvm::Function*, 4> overridersOf(llvm::CallInst& call, unsigned entry) {
  llvm::SmallSetVector<llvm::Function*, 4> overriders;
  for (llvm::GlobalVariable& vtable : call.getModule()->globals()) {
    if (!vtable.getName().starts_with("_ZTV") || !vtable.hasInitializer() || !isConstructed(vtable)) continue;
    llvm::Constant* entries = vtable.getInitializer()->getAggregateElement(0U);
    llvm::Constant* target = entries ? entries->getAggregateElement(kVtableHeader + entry) : nullptr;
    auto* function = target ? llvm::dyn_cast<llvm::Function>(target->stripPointerCasts()) : nullptr;
    if (function && takesSameTypes(*function, call)) overriders.insert(function);
  }
  return overriders;
}

} // namespace

bool resolveVirtualCalls(llvm::Function& kernel) {
  llvm::SmallVector<std::pair<llvm::CallInst*, unsigned>> calls;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (const std::optional<unsigned> entry = entryOf(*call)) calls.emplace_back(call, *entry);
  bool hasResolved = false;
  for (const auto& [call, entry] : calls) {
    const auto overriders = overridersOf(*call, entry);
    if (overriders.empty() || overriders.size() > kMostOverriders) continue;
    for (llvm::Function* overrider : llvm::drop_end(overriders))
      llvm::promoteCallWithIfThenElse(*call, overrider);
    llvm::promoteCall(*call, overriders.back());
    hasResolved = true;
  }
  return hasResolved;
}

} // namespace cudalint
