#include "analysis/facts/KernelFacts.h"
#include "analysis/facts/Slices.h"
#include "analysis/facts/Variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kShortLoopTurns = 8;
constexpr size_t kLargestSlice = 48;

llvm::Type* accessedTypeOf(const Instruction& instruction) {
  if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return exchange->getNewValOperand()->getType();
  return llvm::isa<llvm::StoreInst>(instruction) ? instruction.getOperand(0)->getType()
                                                 : instruction.getType();
}

/// The load of the same address that a stored value is computed from.
const llvm::LoadInst* loadUpdatedBy(const llvm::StoreInst& store) {
  llvm::SmallSetVector<const Value*, 16> slice;
  slice.insert(store.getValueOperand());
  for (size_t next = 0; next < slice.size() && next < kLargestSlice; ++next) {
    const auto* instruction = dyn_cast<Instruction>(slice[next]);
    if (const auto* load = llvm::dyn_cast_or_null<llvm::LoadInst>(instruction)) {
      if (load->getPointerOperand() == store.getPointerOperand()) return load;
    } else if (instruction && !llvm::isa<llvm::PHINode>(instruction)) {
      slice.insert_range(instruction->operand_values());
    }
  }
  return nullptr;
}

/// `p[k] += x`, or `if (x > p[k]) p[k] = x` with an x of the thread's own.
bool updatesInPlace(const llvm::StoreInst& store, const KernelFacts& facts) {
  const auto readsPlace = [&](const Value* value) {
    return llvm::any_of(operandSliceOf(value, facts.structure), [&](const Value* part) {
      const auto* load = dyn_cast<llvm::LoadInst>(part);
      return load && isSameValue(load->getPointerOperand(), store.getPointerOperand());
    });
  };
  if (readsPlace(store.getValueOperand())) return true;
  return facts.dependences.of(store.getValueOperand()).all.threadAxes() != 0 &&
         llvm::any_of(facts.structure.controlsOf(store.getParent()), [&](const Structure::Control& control) {
           const auto* test = dyn_cast<llvm::CmpInst>(control.branch->getCondition());
           return test && !test->isEquality() && readsPlace(test);
         });
}

/// The load that picks an element outright. One that only starts a loop gives a range, and is no key.
const Instruction* keyOf(const Value* address, const KernelFacts& facts) {
  const Slice slice = operandSliceOf(address, facts.structure);
  const auto isThreadData = [&](const Value* part) { return facts.dependences.of(part).all.hasThreadData(); };
  if (llvm::any_of(slice, [&](const Value* part) {
        return isLoopCarried(*part, facts.structure) && isThreadData(part);
      }))
    return nullptr;
  const auto key = llvm::find_if(slice, [&](const Value* part) {
    return llvm::isa<llvm::LoadInst>(part) && !part->getType()->isPointerTy() && isThreadData(part);
  });
  return key == slice.end() ? nullptr : llvm::cast<Instruction>(*key);
}

/// The name in `%struct.ns::Particle.12`.
std::string recordNameOf(const llvm::StructType& type) {
  const llvm::StringRef qualified = type.getName().split('.').second.split('.').first;
  return (qualified.contains("::") ? qualified.rsplit("::").second : qualified).str();
}

void findRecord(const Value* address, const KernelFacts& facts, Access& access) {
  const llvm::DataLayout& layout = facts.structure.function().getDataLayout();
  int64_t offset = 0;
  for (const auto* step = dyn_cast<llvm::GEPOperator>(address); step;) {
    llvm::APInt constant(layout.getIndexTypeSizeInBits(step->getType()), 0);
    if (step->accumulateConstantOffset(layout, constant)) offset += constant.getSExtValue();
    for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
      auto* record = dyn_cast<llvm::StructType>(index.getIndexedType());
      if (!record || !record->hasName() || index.isStruct() ||
          facts.dependences.of(index.getOperand()).all.threadAxes() == 0)
        continue;
      access.record = recordNameOf(*record);
      access.recordBytes = layout.getTypeAllocSize(record);
      access.recordOffset = access.recordBytes == 0 ? 0 : static_cast<uint64_t>(offset) % access.recordBytes;
      return;
    }
    step = dyn_cast<llvm::GEPOperator>(step->getPointerOperand());
  }
}

uint64_t indexRangeOf(const Value* address, const KernelFacts& facts) {
  const auto* step = dyn_cast<llvm::GetElementPtrInst>(address);
  if (!step || facts.dependences.of(step->getPointerOperand()).all.variesByThread()) return 0;
  const Value* index = withoutCasts(step->getOperand(step->getNumOperands() - 1));
  const llvm::ConstantRange range = llvm::computeConstantRange(index, false);
  if (range.isFullSet()) return range.getBitWidth() <= 16 ? uint64_t{1} << range.getBitWidth() : 0;
  return (range.getUpper() - range.getLower()).getLimitedValue();
}

void describeIndexing(const AccessFacts& known, Access& access) {
  access.threadAxes = known.address.all.threadAxes();
  access.blockAxes = known.address.all.blockAxes();
  access.hasRuntimeIndex = !known.address.isCompileTimeConstant();
  access.hasLoadedIndex = known.address.all.hasData();
  const Origins& growth = known.address.growth;
  if (access.space != MemorySpace::Global || growth.threadAxes() == 0) return;
  access.unguardedAxes = growth.blockAxes() != 0 ? growth.blockAxes() & ~known.control.growth.blockAxes()
                                                 : growth.threadAxes() & ~known.control.growth.threadAxes();
}

void describeLoopsAround(const Instruction& instruction, const KernelFacts& facts, Access& access) {
  const Value* address = addressOf(instruction);
  for (const llvm::Loop* loop = facts.structure.loops().getLoopFor(instruction.getParent()); loop;
       loop = loop->getParentLoop()) {
    const LoopFacts& known = facts.loops.find(loop)->second;
    if (++access.loopDepth == 1) access.loop = loop->getHeader()->getNumber() + 1;
    access.rolledLoopDepth += known.unrolls() ? 0 : 1;
    if (access.space == MemorySpace::Local && !known.unrolls() && !access.hasRuntimeIndex) {
      const Slice slice = operandSliceOf(address, facts.structure);
      access.hasRuntimeIndex =
          llvm::any_of(known.counters, [&](const llvm::PHINode* counter) { return slice.contains(counter); });
      access.awaitsUnrolling = access.hasRuntimeIndex;
      access.isImplicit &= !access.hasRuntimeIndex;
    }
    if (access.walks || loop->isLoopInvariant(address)) continue;
    access.walks = true;
    access.walksFar = !known.hasConstantLength || known.tripCount > kShortLoopTurns;
  }
}

/// As two fields of one struct do, so that the compiler can tell whether they overlap.
bool liesAtKnownDistance(const Value* a, const Value* b, const llvm::DataLayout& layout) {
  return a == b || a->getPointerOffsetFrom(b, layout).has_value();
}

void describeUpdate(const llvm::StoreInst& store, const Origins& roots, const KernelFacts& facts,
                    Access& access) {
  const llvm::LoadInst* load = loadUpdatedBy(store);
  access.isUpdate = load != nullptr;
  const llvm::Loop* loop = facts.structure.loops().getLoopFor(store.getParent());
  if (!load || !loop || !loop->contains(load) || !loop->isLoopInvariant(store.getPointerOperand())) return;
  // The compiler keeps what a restricted pointer points to in a register by itself.
  const bool isRestricted = llvm::any_of(llvm::enumerate(facts.lowered.slots), [&](const auto& slot) {
    return slot.value().isRestrict && roots.hasSlot(slot.index());
  });
  const LoopFacts& known = facts.loops.find(loop)->second;
  // And so it does if nothing else in the loop could be that place, and each turn stores to it.
  const bool isAlone =
      loop->getLoopLatch() &&
      facts.structure.dominators().dominates(store.getParent(), loop->getLoopLatch()) &&
      llvm::all_of(loop->blocks(), [&](const llvm::BasicBlock* block) {
        return llvm::all_of(*block, [&](const Instruction& other) {
          const Value* address = addressOf(other);
          return !address || liesAtKnownDistance(address, store.getPointerOperand(), store.getDataLayout()) ||
                 spaceOf(*llvm::getUnderlyingObjectAggressive(address)) != MemorySpace::Global;
        });
      });
  access.accumulatesInLoop = !isRestricted && !isAlone && !known.synchronizes && !known.spins;
}

void noteArguments(const AccessFacts& known, AccessOp op, KernelFacts& facts, Kernel& kernel) {
  for (const auto [index, slot] : llvm::enumerate(facts.lowered.slots)) {
    if (slot.kind != Slot::Kind::Pointer || !known.address.growth.hasSlot(index)) continue;
    if (op != AccessOp::Store) kernel.readArguments.emplace(slot.parameter, slot.offset);
    if (op == AccessOp::Load) continue;
    kernel.writtenArguments.emplace(slot.parameter, slot.offset);
    facts.writtenSlots |= Origins::slot(index);
  }
}

/// For an array of structs or of pointers, the one in its first element.
std::optional<StoredPointer> storedPointerIn(const Value& object, const KernelFacts& facts) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&object);
  if (!load) return std::nullopt;
  const Value* base = load->getPointerOperand();
  llvm::APInt offset(64, 0);
  while (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(base)) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> indices;
    if (!address->collectOffset(load->getDataLayout(), 64, indices, offset)) return std::nullopt;
    base = address->getPointerOperand();
  }
  if (primitiveOf(*base) != Primitive::Parameter) return std::nullopt;
  const bool storesPointers =
      llvm::any_of(llvm::instructions(facts.structure.function()), [](const llvm::Instruction& each) {
        return llvm::isa<llvm::StoreInst>(each) && each.getOperand(0)->getType()->isPointerTy();
      });
  const Slot& slot = facts.lowered.slots[selectorOf(*base)];
  return storesPointers ? std::nullopt
                        : std::optional(StoredPointer{slot.parameter, slot.offset, offset.getSExtValue()});
}

void describeAccess(const Instruction& instruction, KernelFacts& facts, Kernel& kernel) {
  const Value* address = addressOf(instruction);
  const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
  const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction);
  AccessFacts known{.instruction = &instruction,
                    .address = facts.dependences.of(address),
                    .control = facts.dependences.controlOf(instruction.getParent()),
                    .storesConstant = store && llvm::isa<llvm::Constant>(store->getValueOperand())};
  known.limits = known.address.all | known.address.loopBounds |
                 facts.dependences.localControlOf(instruction.getParent());
  if (known.address.all.hasData()) known.indexRange = indexRangeOf(address, facts);
  if (store && known.address.all.hasThreadData() && known.address.growth.threadAxes() == 0 &&
      updatesInPlace(*store, facts))
    known.key = keyOf(address, facts);

  const Value* object = llvm::getUnderlyingObjectAggressive(address);
  Access access{.site = siteOf(instruction),
                .op = store                                    ? AccessOp::Store
                      : llvm::isa<llvm::LoadInst>(instruction) ? AccessOp::Load
                                                               : AccessOp::Atomic,
                .bytes = static_cast<unsigned>(
                    instruction.getDataLayout().getTypeStoreSize(accessedTypeOf(instruction))),
                .space = spaceOf(*object),
                .isResultUsed = !instruction.use_empty(),
                .isFloatingPointSum = update && update->getOperation() == llvm::AtomicRMWInst::FAdd,
                .isExchange = update && update->getOperation() == llvm::AtomicRMWInst::Xchg,
                .isVolatile = instruction.isVolatile(),
                .isBulk = instruction.hasMetadata(kBulkTag) || instruction.hasMetadata(kOperandTag) ||
                          isCompilerMade(*object),
                .isMatrixRow = instruction.hasMetadata(kMatrixRowTag)};
  access.through = storedPointerIn(*object, facts);
  access.requestBytes = access.bytes;
  if (const auto* element = dyn_cast<llvm::GEPOperator>(address);
      element && access.space == MemorySpace::Local)
    access.hasSmallIndex = llvm::all_of(element->indices(), [&](const Value* index) {
      constexpr uint64_t kSmallIndices = 8;
      return llvm::computeKnownBits(index, instruction.getDataLayout()).getMaxValue().ult(kSmallIndices);
    });
  access.isImplicit = isCompilerMade(*object) || instruction.hasMetadata(kOperandTag) ||
                      (access.space == MemorySpace::Local && known.address.isCompileTimeConstant());
  access.copiesStruct = instruction.getName().contains("copyload");
  if (access.op != AccessOp::Load && access.space == MemorySpace::Global &&
      llvm::isa<llvm::GlobalVariable>(object))
    kernel.writtenVariables.insert(describeVariable(*object, instruction.getDataLayout()).name);
  known.alignment = llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)
                        ? llvm::getLoadStoreAlignment(&instruction).value()
                        : access.bytes;
  describeOrdering(known, access, facts);
  describeIndexing(known, access);
  describeLoopsAround(instruction, facts, access);
  findRecord(address, facts, access);
  if (store) describeUpdate(*store, known.address.growth, facts, access);
  if (access.isUpdate) kernel.accesses[facts.ids.lookup(loadUpdatedBy(*store))].isUpdate = true;
  noteArguments(known, access.op, facts, kernel);

  facts.ids[&instruction] = facts.accesses.size();
  facts.accesses.push_back(known);
  kernel.accesses.push_back(std::move(access));
}

} // namespace

void describeAccesses(KernelFacts& facts, Kernel& kernel) {
  for (const llvm::BasicBlock* block : facts.structure.blocks())
    for (const Instruction& instruction : *block)
      if (addressOf(instruction)) describeAccess(instruction, facts, kernel);
}

} // namespace cudalint
