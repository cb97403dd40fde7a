#include "analysis/Fingerprint.h"

#include "analysis/facts/Structure.h"
#include "analysis/facts/Variables.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// LLVM's StructuralHash leaves out what matters here: initialisers, the names of variables and our tags.
class IrHasher {
public:
  uint64_t hash(const LoweredKernel& kernel) {
    sharedOffsets_ = sharedOffsetsOf(*kernel.function);
    if (kernel.cluster) add(kernel.cluster->x, kernel.cluster->y, kernel.cluster->z);
    for (const llvm::BasicBlock& block : *kernel.function) {
      numbers_[&block] = numbers_.size();
      for (const llvm::Instruction& instruction : block)
        numbers_[&instruction] = numbers_.size();
    }
    for (const llvm::BasicBlock& block : *kernel.function)
      for (const llvm::Instruction& instruction : block)
        addInstruction(instruction);
    add(kernel.maxThreads, llvm::any_of(kernel.gaps, std::mem_fn(&Gap::maySynchronize)));
    for (const Slot& slot : kernel.slots) {
      add(slot.parameter, slot.offset, slot.kind, slot.bits, slot.elementBytes, slot.isRestrict,
          llvm::xxh3_64bits(slot.name));
      if (const std::optional<SlotSource>& source = slot.source)
        add(source->pointer.value_or(~0U), llvm::xxh3_64bits(source->variable), source->offset,
            source->initialValue.value_or(0));
    }
    return llvm::stable_hash_combine(words_);
  }

private:
  template <typename... Values>
  void add(Values... values) {
    (words_.push_back(static_cast<uint64_t>(values)), ...);
  }

  void addInstruction(const llvm::Instruction& instruction) {
    add(instruction.getOpcode(), hashOf(*instruction.getType()), instruction.getRawSubclassOptionalData(),
        instruction.isVolatile(), instruction.isAtomic(), instruction.getNumOperands(),
        instruction.getName().contains("copyload"));
    for (const llvm::Value* operand : instruction.operand_values())
      add(hashOf(*operand));
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> tags;
    instruction.getAllMetadataOtherThanDebugLoc(tags);
    if (!tags.empty())
      for (const llvm::StringRef name :
           {kBulkTag, kUncachedTag, kAsyncTag, kMatrixRowTag, kOperandTag, kHoistedTag}) {
        const llvm::MDNode* tag = instruction.getMetadata(name);
        add(tag != nullptr);
        if (tag && tag->getNumOperands() != 0)
          add(hashOf(*llvm::mdconst::extract<llvm::Constant>(tag->getOperand(0))));
      }
    if (const llvm::MDNode* loop = instruction.getMetadata(llvm::LLVMContext::MD_loop))
      for (const llvm::StringRef pragma : {"llvm.loop.unroll.enable", "llvm.loop.unroll.disable"})
        add(llvm::findOptionMDForLoopID(const_cast<llvm::MDNode*>(loop), pragma) != nullptr);
    if (instruction.isAtomic()) add(orderOf(instruction), scopeOf(instruction));
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
      add(llvm::getLoadStoreAlignment(&instruction).value());
    if (const auto* test = dyn_cast<llvm::CmpInst>(&instruction)) add(test->getPredicate());
    if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) add(update->getOperation());
    if (const auto* address = dyn_cast<llvm::GEPOperator>(&instruction))
      add(hashOf(*address->getSourceElementType()));
    if (const auto* array = dyn_cast<llvm::AllocaInst>(&instruction))
      add(hashOf(*array->getAllocatedType()), llvm::xxh3_64bits(array->getName()));
    if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction))
      for (const llvm::BasicBlock* source : phi->blocks())
        add(numbers_.lookup(source));
    if (const auto* part = dyn_cast<llvm::ExtractValueInst>(&instruction))
      llvm::append_range(words_, part->getIndices());
    if (const auto* part = dyn_cast<llvm::InsertValueInst>(&instruction))
      llvm::append_range(words_, part->getIndices());
  }

  uint64_t hashOf(const llvm::Type& type) {
    if (const auto known = hashes_.find(&type); known != hashes_.end()) return known->second;
    const auto* record = dyn_cast<llvm::StructType>(&type);
    llvm::SmallVector<uint64_t> words{type.getTypeID(), type.getPrimitiveSizeInBits().getKnownMinValue(),
                                      type.isPointerTy() ? type.getPointerAddressSpace()
                                      : type.isArrayTy() ? type.getArrayNumElements()
                                                         : uint64_t{record && record->isPacked()}};
    for (const llvm::Type* part : type.subtypes())
      words.push_back(hashOf(*part));
    return hashes_[&type] = llvm::stable_hash_combine(words);
  }

  uint64_t hashOf(const llvm::Value& value) {
    const auto* constant = dyn_cast<llvm::Constant>(&value);
    if (!constant) return numbers_.lookup(&value);
    // The entry is made first, since an initialiser may point to its own variable.
    if (const auto [known, isNew] = hashes_.try_emplace(constant, 0); !isNew) return known->second;
    llvm::SmallVector<uint64_t> words{value.getValueID(), hashOf(*value.getType()),
                                      llvm::xxh3_64bits(value.getName())};
    if (const auto* integer = dyn_cast<llvm::ConstantInt>(constant))
      words.push_back(integer->getValue().zextOrTrunc(64).getZExtValue());
    if (const auto* real = dyn_cast<llvm::ConstantFP>(constant))
      words.push_back(real->getValueAPF().bitcastToAPInt().zextOrTrunc(64).getZExtValue());
    if (const auto* data = dyn_cast<llvm::ConstantDataSequential>(constant))
      words.push_back(llvm::xxh3_64bits(data->getRawDataValues()));
    if (const auto* expression = dyn_cast<llvm::ConstantExpr>(constant))
      words.push_back(expression->getOpcode());
    if (const auto* address = dyn_cast<llvm::GEPOperator>(constant))
      words.push_back(hashOf(*address->getSourceElementType()));
    if (const auto* variable = dyn_cast<llvm::GlobalVariable>(constant))
      words.append({hashOf(*variable->getValueType()), variable->isConstant(),
                    variable->isExternallyInitialized(), variable->hasPrivateLinkage(),
                    sharedOffsets_.lookup(variable)});
    if (!llvm::isa<llvm::Function>(constant))
      for (const llvm::Value* operand : constant->operand_values())
        words.push_back(hashOf(*operand));
    return hashes_[constant] = llvm::stable_hash_combine(words);
  }

  std::vector<uint64_t> words_;
  llvm::DenseMap<const llvm::Value*, uint64_t> numbers_;
  llvm::DenseMap<const void*, uint64_t> hashes_;
  llvm::DenseMap<const llvm::Value*, uint64_t> sharedOffsets_;
};

} // namespace

uint64_t fingerprintOf(const LoweredKernel& kernel) { return IrHasher().hash(kernel); }

} // namespace cudalint
