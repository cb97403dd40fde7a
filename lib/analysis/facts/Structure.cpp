#include "analysis/facts/Structure.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/TypeSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

llvm::Function& withSyncPointsAtBlockStarts(llvm::Function& kernel) {
  llvm::SmallVector<llvm::Instruction*> syncPoints;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (isSyncPoint(instruction)) syncPoints.push_back(&instruction);
  for (llvm::Instruction* point : llvm::reverse(syncPoints))
    point->getParent()->splitBasicBlock(point);
  return kernel;
}

Position positionOf(const llvm::DILocation& location) {
  llvm::SmallString<256> path(location.getFilename());
  llvm::sys::path::make_absolute(location.getDirectory(), path);
  return {path.str().str(), location.getLine(), location.getColumn()};
}

} // namespace

std::optional<Primitive> primitiveOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call ? primitiveNamed(call->getCalledOperand()->getName()) : std::nullopt;
}

bool isSyncPoint(const llvm::Value& value) {
  const std::optional<Primitive> primitive = primitiveOf(value);
  return primitive && *primitive >= Primitive::Barrier && *primitive <= Primitive::Reduce;
}

bool countsPhases(const llvm::Value& value) {
  using enum Primitive;
  const std::optional<Primitive> primitive = primitiveOf(value);
  if (primitive != Barrier)
    return primitive && llvm::is_contained({ClusterArrive, ClusterWait, MBarrierInit, MBarrierArrive,
                                            MBarrierTrack, MBarrierWait},
                                           *primitive);
  using namespace llvm::PatternMatch;
  const auto& call = llvm::cast<llvm::CallInst>(value);
  // The threads of a hidden barrier all meet in one place.
  return !match(call.getArgOperand(1), m_Zero()) &&
         !match(call.getArgOperand(0), m_Add(m_Value(), m_SpecificInt(kFirstHiddenBarrier)));
}

MemoryScope scopeOf(const llvm::Instruction& instruction) {
  return scopeNamed(
      instruction.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&instruction)).value_or(""));
}

llvm::AtomicOrdering orderOf(const llvm::Instruction& instruction) {
  return llvm::TypeSwitch<const llvm::Instruction*, llvm::AtomicOrdering>(&instruction)
      .Case<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::FenceInst>(
          [](const auto* each) { return each->getOrdering(); })
      .Case([](const llvm::AtomicCmpXchgInst* exchange) { return exchange->getMergedOrdering(); })
      .Default(llvm::AtomicOrdering::NotAtomic);
}

const llvm::Value* addressOf(const llvm::Value& value) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&value)) return update->getPointerOperand();
  if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&value))
    return exchange->getPointerOperand();
  return llvm::getLoadStorePointerOperand(&value);
}

unsigned selectorOf(const llvm::Value& call, unsigned argument) {
  return llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(call).getArgOperand(argument))
      ->getZExtValue();
}

Site siteOf(const llvm::Instruction& instruction) {
  // What SROA or the inliner made up has no place of its own; its user's is as good.
  const llvm::Instruction* located = &instruction;
  for (unsigned step = 0; !located->getDebugLoc() && !located->user_empty() && step < 4; ++step)
    located = located->user_back();
  // The branches that a switch is lowered to have none either.
  while (!located->getDebugLoc() && located->isTerminator() && located->getParent()->getSinglePredecessor())
    located = located->getParent()->getSinglePredecessor()->getTerminator();
  Site site;
  const llvm::DILocation* location = located->getDebugLoc().get();
  if (!location) return site;
  site.position = positionOf(*location);
  while ((location = location->getInlinedAt()))
    site.callers.push_back(positionOf(*location));
  return site;
}

const llvm::BranchInst* conditionalBranchOf(const llvm::BasicBlock& block) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? branch : nullptr;
}

Structure::Structure(llvm::Function& kernel)
    : function_(withSyncPointsAtBlockStarts(kernel)), dominators_(kernel), postDominators_(kernel),
      loops_(dominators_) {
  const llvm::ReversePostOrderTraversal<const llvm::Function*> traversal(&kernel);
  arrange(std::vector<const llvm::BasicBlock*>(traversal.begin(), traversal.end()), 0, nullptr);

  for (const llvm::BasicBlock* block : order_) {
    const llvm::BranchInst* branch = conditionalBranchOf(*block);
    if (!branch) continue;
    const llvm::BasicBlock* rejoin = rejoinOf(block);
    for (const unsigned successor : {0, 1})
      for (const llvm::BasicBlock* inside = branch->getSuccessor(successor); inside && inside != rejoin;
           inside = rejoinOf(inside))
        controls_[inside].push_back({branch, successor});
  }
}

void Structure::arrange(llvm::ArrayRef<const llvm::BasicBlock*> topological, size_t first,
                        const llvm::Loop* loop) {
  const size_t end = loop ? order_.size() + loop->getNumBlocks() : topological.size();
  for (size_t index = first; index < topological.size() && order_.size() < end; ++index) {
    const llvm::BasicBlock* block = topological[index];
    if (ranks_.contains(block) || (loop && !loop->contains(block))) continue;
    if (const llvm::Loop* inner = loops_.getLoopFor(block); inner != loop) {
      arrange(topological, index, inner);
    } else {
      ranks_[block] = order_.size();
      order_.push_back(block);
    }
  }
}

const llvm::BasicBlock* Structure::rejoinOf(const llvm::BasicBlock* block) const {
  const llvm::DomTreeNode* node = postDominators_.getNode(block);
  return node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
}

llvm::ArrayRef<Structure::Control> Structure::controlsOf(const llvm::BasicBlock* block) const {
  const auto found = controls_.find(block);
  return found == controls_.end() ? llvm::ArrayRef<Control>() : found->second;
}

unsigned Structure::firstChooserRank(const llvm::BasicBlock* block) const {
  const llvm::DomTreeNode* dominator = dominators_.getNode(block)->getIDom();
  if (!dominator) return 0;
  // A value that leaves a loop depends on the turn in which it leaves.
  const llvm::BasicBlock* first = dominator->getBlock();
  for (const llvm::Loop* loop = loops_.getLoopFor(first); loop && !loop->contains(block);
       loop = loop->getParentLoop())
    first = loop->getHeader();
  return rankOf(first);
}

llvm::SmallVector<const llvm::BranchInst*> Structure::choosersOf(const llvm::BasicBlock* block) const {
  llvm::SmallVector<const llvm::BranchInst*> choosers;
  const unsigned firstRank = firstChooserRank(block);
  llvm::SmallVector<const llvm::BasicBlock*> pending(llvm::predecessors(block));
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> seen(pending.begin(), pending.end());
  while (!pending.empty()) {
    const llvm::BasicBlock* source = pending.pop_back_val();
    if (const llvm::BranchInst* branch = conditionalBranchOf(*source)) choosers.push_back(branch);
    for (const Control& control : controlsOf(source))
      if (rankOf(control.branch->getParent()) >= firstRank && seen.insert(control.branch->getParent()).second)
        pending.push_back(control.branch->getParent());
  }
  return choosers;
}

} // namespace cudalint
