#include "frontend/normalize/Tidying.h"

#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <unordered_map>

namespace cudalint {
namespace {

bool alwaysFails(const llvm::BasicBlock* block) {
  constexpr unsigned kLongestFailurePath = 4;
  for (unsigned step = 0; block && step < kLongestFailurePath; ++step, block = block->getSingleSuccessor())
    if (llvm::isa<llvm::UnreachableInst>(block->getTerminator())) return true;
  return false;
}

void endBlocksAtTraps(llvm::Function& kernel) {
  for (llvm::BasicBlock& block : kernel) {
    const auto trap = llvm::find_if(block, [](const llvm::Instruction& instruction) {
      const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      return intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::trap;
    });
    if (trap != block.end()) llvm::changeToUnreachable(&*trap);
  }
}

bool isPureValue(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const auto primitive = primitiveNamed(call->getCalledOperand()->getName());
    return primitive ? primitive == Primitive::Parameter || primitive == Primitive::Special
                     : call->doesNotAccessMemory() && call->getType()->isIntegerTy();
  }
  // Arithmetic on reals is the kernel's work, and stays where it is counted.
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::SelectInst,
                   llvm::ICmpInst>(instruction) &&
         !instruction.getType()->isFPOrFPVectorTy();
}

class LocationFilter {
public:
  explicit LocationFilter(llvm::function_ref<bool(llvm::StringRef)> isUserFile) : isUserFile_(isUserFile) {}

  llvm::DILocation* filtered(llvm::DILocation* location) {
    if (!location) return nullptr;
    if (const auto known = locations_.find(location); known != locations_.end()) return known->second;
    llvm::DILocation* result = filtered(location->getInlinedAt());
    if (location->getLine() != 0 && isUser(location->getFile()))
      result = llvm::DILocation::get(location->getContext(), location->getLine(), location->getColumn(),
                                     location->getScope(), result);
    return locations_[location] = result;
  }

  /// The inside of a collective is its library's business.
  bool isInsideCollective(const llvm::DILocation* location) {
    for (; location && !isUser(location->getFile()); location = location->getInlinedAt()) {
      const llvm::StringRef path = location->getFilename();
      if (path.contains("cub/") || path.contains("cooperative_groups") || path.contains("curand"))
        return true;
    }
    return false;
  }

private:
  bool isUser(const llvm::DIFile* file) {
    const auto [entry, isNew] = files_.try_emplace(file, false);
    if (isNew && file) {
      llvm::SmallString<256> path(file->getFilename());
      llvm::sys::path::make_absolute(file->getDirectory(), path);
      entry->second = isUserFile_(path);
    }
    return entry->second;
  }

  llvm::function_ref<bool(llvm::StringRef)> isUserFile_;
  llvm::DenseMap<llvm::DILocation*, llvm::DILocation*> locations_;
  llvm::DenseMap<const llvm::DIFile*, bool> files_;
};

} // namespace

void tidyControlFlow(llvm::Function& function) {
  for (llvm::BasicBlock& block : function)
    llvm::ConstantFoldTerminator(&block, true);
  llvm::EliminateUnreachableBlocks(function);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
}

void turnAssertionsIntoAssumptions(llvm::Function& kernel) {
  endBlocksAtTraps(kernel);
  for (llvm::BasicBlock& block : kernel) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional()) continue;
    const bool failsIfTrue = alwaysFails(branch->getSuccessor(0));
    if (failsIfTrue == alwaysFails(branch->getSuccessor(1))) continue;
    PrimitiveBuilder builder(branch);
    llvm::Value* condition = branch->getCondition();
    builder.call(Primitive::Assume, failsIfTrue ? builder.CreateNot(condition) : condition);
    branch->setCondition(builder.getInt1(!failsIfTrue));
  }
}

void shareAndHoistValues(llvm::Function& kernel) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  std::unordered_multimap<size_t, llvm::Instruction*> computed;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&kernel)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (!isPureValue(instruction)) continue;
      if (llvm::all_of(instruction.operands(), llvm::IsaPred<llvm::Constant>) && !block->isEntryBlock())
        instruction.moveBefore(kernel.getEntryBlock().getTerminator()->getIterator());
      for (const llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
           loop && loop->getLoopPreheader() && loop->hasLoopInvariantOperands(&instruction);
           loop = loop->getParentLoop())
        instruction.moveBefore(loop->getLoopPreheader()->getTerminator()->getIterator());
      if (instruction.isIntDivRem() && instruction.getParent() != block)
        instruction.setMetadata(kHoistedTag, llvm::MDNode::get(kernel.getContext(), {}));

      const size_t key =
          llvm::hash_combine(instruction.getOpcode(), llvm::hash_combine_range(instruction.operand_values()));
      const auto same = llvm::make_second_range(llvm::make_range(computed.equal_range(key)));
      const auto earlier = llvm::find_if(same, [&](const llvm::Instruction* candidate) {
        return candidate->isIdenticalTo(&instruction) && dominators.dominates(candidate, &instruction);
      });
      if (earlier == same.end()) {
        computed.emplace(key, &instruction);
      } else {
        instruction.replaceAllUsesWith(*earlier);
        instruction.eraseFromParent();
      }
    }
  }
}

void keepUserLocations(llvm::Function& kernel, llvm::function_ref<bool(llvm::StringRef)> isUserFile) {
  LocationFilter filter(isUserFile);
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    llvm::DILocation* location = instruction.getDebugLoc().get();
    if (instruction.mayReadOrWriteMemory() || instruction.isTerminator())
      if (filter.isInsideCollective(location))
        instruction.setMetadata(kBulkTag, llvm::MDNode::get(kernel.getContext(), {}));
    instruction.setDebugLoc(filter.filtered(location));
  }
}

} // namespace cudalint
