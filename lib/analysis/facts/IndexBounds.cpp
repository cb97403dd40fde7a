// Where no size is visible, the tests of an index say how long the data is. This finds the tests that are
// sure to have held at each access, and the accesses on which they disagree.
#include "analysis/facts/KernelFacts.h"

#include <llvm/IR/PatternMatch.h>

#include <deque>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Value;

constexpr unsigned kDeepestCondition = 8;
constexpr size_t kMostIndexBounds = 64;

/// `index < limit`, or `<=`. Those that hold in a block form a list that shares its tail with others.
struct UpperBound {
  const Value* index = nullptr;
  const Value* limit = nullptr;
  bool isInclusive = false;
  const llvm::BranchInst* branch = nullptr;
  const UpperBound* next = nullptr;
};

class UpperBounds {
public:
  explicit UpperBounds(const Structure& structure) {
    for (const llvm::BasicBlock* block : structure.blocks()) {
      const llvm::DomTreeNode* dominator = structure.dominators().getNode(block)->getIDom();
      const UpperBound* list = dominator ? lists_.lookup(dominator->getBlock()) : nullptr;
      const llvm::BasicBlock* source = block->getSinglePredecessor();
      if (const llvm::BranchInst* branch = source ? conditionalBranchOf(*source) : nullptr)
        list = implied(branch->getCondition(), branch->getSuccessor(0) == block, *branch, list, 0);
      lists_[block] = list;
    }
  }

  llvm::SmallVector<const UpperBound*> at(const llvm::BasicBlock* block) const {
    llvm::SmallVector<const UpperBound*> bounds;
    for (const UpperBound* bound = lists_.lookup(block); bound; bound = bound->next)
      bounds.push_back(bound);
    return bounds;
  }

  const std::deque<UpperBound>& all() const { return all_; }

private:
  /// `list`, and what follows from a condition having that outcome.
  const UpperBound* implied(const Value* condition, bool holds, const llvm::BranchInst& branch,
                            const UpperBound* list, unsigned depth) {
    using namespace llvm::PatternMatch;
    const Value* left = nullptr;
    const Value* right = nullptr;
    if (depth > kDeepestCondition) return list;
    if (match(condition, m_Not(m_Value(left)))) return implied(left, !holds, branch, list, depth + 1);
    if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
      return implied(right, holds, branch, implied(left, holds, branch, list, depth + 1), depth + 1);
    if (const auto* phi = dyn_cast<llvm::PHINode>(condition))
      return impliedByPhi(*phi, holds, branch, list, depth);
    const auto* test = dyn_cast<llvm::ICmpInst>(condition);
    if (!test || test->isEquality()) return list;
    const llvm::CmpInst::Predicate predicate = holds ? test->getPredicate() : test->getInversePredicate();
    const unsigned smaller = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate) ? 0 : 1;
    return &all_.emplace_back(UpperBound{withoutCasts(test->getOperand(smaller)),
                                         withoutCasts(test->getOperand(1 - smaller)),
                                         llvm::ICmpInst::isNonStrictPredicate(predicate), &branch, list});
  }

  /// `a && b` is a phi that only one of its edges can make true.
  const UpperBound* impliedByPhi(const llvm::PHINode& phi, bool holds, const llvm::BranchInst& branch,
                                 const UpperBound* list, unsigned depth) {
    const llvm::BasicBlock* source = nullptr;
    for (const auto [value, block] : llvm::zip(phi.incoming_values(), phi.blocks())) {
      if (value == llvm::ConstantInt::getBool(phi.getContext(), !holds)) continue;
      if (std::exchange(source, block)) return list;
    }
    if (!source) return list;
    const llvm::SmallVector<const UpperBound*> before = at(phi.getParent());
    for (const UpperBound* bound : at(source))
      if (!llvm::is_contained(before, bound)) {
        all_.push_back(*bound);
        all_.back().next = std::exchange(list, &all_.back());
      }
    return implied(phi.getIncomingValueForBlock(source), holds, branch, list, depth + 1);
  }

  std::deque<UpperBound> all_;
  llvm::DenseMap<const llvm::BasicBlock*, const UpperBound*> lists_;
};

class BoundsFinder {
public:
  BoundsFinder(KernelFacts& facts, Kernel& kernel)
      : facts_(facts), kernel_(kernel), bounds_(facts.structure) {}

  void find() {
    llvm::SmallVector<std::pair<AccessId, Slice>, 0> indexed;
    for (const auto [id, known] : llvm::enumerate(facts_.accesses)) {
      if (kernel_.accesses[id].space != MemorySpace::Global || !known.address.growth.variesByThread())
        continue;
      Slice indices = indicesOf(addressOf(*known.instruction));
      readGuards(id, indices);
      indexed.emplace_back(id, std::move(indices));
    }
    for (const auto& [id, indices] : indexed)
      for (const Value* index : indices)
        if (const auto stated = stated_.find(index);
            stated != stated_.end() && isLeftOutside(id, *stated->second.first))
          add(id, *stated->second.first, stated->second.second);
    for (const auto [id, access] : llvm::enumerate(kernel_.accesses))
      if (access.space == MemorySpace::Global && access.threadAxes != 0 && access.loopDepth != 0)
        checkLastTile(id);
  }

private:
  Dependence of(const Value* value) const { return facts_.dependences.of(value); }

  /// A thread's own index against a length that is no constant.
  bool statesLength(const UpperBound& bound) const {
    const Dependence limit = of(bound.limit);
    return of(bound.index).growth.variesByThread() && !of(bound.index).all.hasThreadData() &&
           limit.all.threadAxes() == 0 && !limit.all.hasThreadData() && limit.loopBounds.empty() &&
           (limit.all.hasData() || !limit.all.slots().empty());
  }

  void readGuards(AccessId id, const Slice& indices) {
    AccessFacts& known = facts_.accesses[id];
    unsigned firmAxes = 0;
    for (const UpperBound* bound : bounds_.at(known.instruction->getParent())) {
      // In `threadIdx.x < min(n - first, kTile)` it is the limit that follows the block.
      const Dependence limit = of(bound->limit);
      const unsigned cutAxes =
          limit.all.slots().empty() ? 0 : limit.all.blockAxes() & ~limit.growth.blockAxes();
      firmAxes |=
          of(bound->index).growth.blockAxes() | (limit.all.threadAxes() == 0 ? limit.all.blockAxes() : 0);
      kernel_.accesses[id].unguardedAxes &= ~cutAxes;
      if (!indices.contains(bound->index) || !statesLength(*bound)) continue;
      known.isBounded = true;
      if (bound->isInclusive)
        add(id, *bound, id);
      else
        stated_.try_emplace(bound->index, bound, id);
    }
    known.looselyGuardedAxes =
        known.address.growth.blockAxes() & ~firmAxes & ~kernel_.accesses[id].unguardedAxes;
  }

  bool isLeftOutside(AccessId id, const UpperBound& stated) const {
    const llvm::Instruction& access = *facts_.accesses[id].instruction;
    const Origins growth = of(stated.index).growth;
    const auto boundsIt = [&](const UpperBound* own) {
      const Origins other = of(own->index).growth;
      return growth.threadAxes() != 0 ? (other.threadAxes() & growth.threadAxes()) != 0
                                      : (other.blockAxes() & growth.blockAxes()) != 0;
    };
    return llvm::none_of(bounds_.at(access.getParent()), boundsIt) &&
           facts_.structure.dominators().dominates(stated.limit, &access);
  }

  /// In `for (t = 0; t < n; t += kTile)`, one test of `t + i < n` says that the last tile may be partial.
  void checkLastTile(AccessId id) {
    const Slice indices = indicesOf(addressOf(*facts_.accesses[id].instruction));
    const llvm::BasicBlock* block = facts_.accesses[id].instruction->getParent();
    const llvm::SmallVector<const UpperBound*> held = bounds_.at(block);
    for (const UpperBound* ofLoop : held) {
      const Value* start = ofLoop->index;
      if (ofLoop->isInclusive || !isLoopCarried(*start, facts_.structure) ||
          of(start).all.threadAxes() != 0 || of(ofLoop->limit).all.slots().empty() ||
          of(ofLoop->limit).all.variesByThread())
        continue;
      const auto liesInTile = [&](const Value* index) { return isOffsetFrom(index, start); };
      const auto index = llvm::find_if(indices, [&](const Value* each) {
        return liesInTile(each) && of(each).all.threadAxes() != 0 && of(each).all.blockAxes() == 0 &&
               !of(each).all.hasThreadData();
      });
      const auto followsLoop = [&](const UpperBound* other) {
        return other != ofLoop && (operandSliceOf(other->index, facts_.structure).contains(start) ||
                                   operandSliceOf(other->limit, facts_.structure).contains(start));
      };
      if (index == indices.end() || llvm::any_of(held, followsLoop)) continue;
      const auto stated = llvm::find_if(bounds_.all(), [&](const UpperBound& other) {
        return !other.isInclusive && other.limit == ofLoop->limit && liesInTile(other.index);
      });
      if (stated != bounds_.all().end()) add(id, {*index, stated->limit, false, stated->branch}, id);
    }
  }

  static bool isOffsetFrom(const Value* index, const Value* start) {
    const auto* sum = dyn_cast<llvm::AddOperator>(index);
    return sum && llvm::any_of(sum->operand_values(),
                               [&](const Value* operand) { return withoutCasts(operand) == start; });
  }

  void add(AccessId id, const UpperBound& bound, AccessId sibling) {
    if (facts_.indexBounds.size() < kMostIndexBounds)
      facts_.indexBounds.push_back(
          {id, facts_.ids.lookup(bound.branch), bound.index, bound.limit, bound.isInclusive, sibling});
  }

  KernelFacts& facts_;
  Kernel& kernel_;
  UpperBounds bounds_;
  /// For each index, the first test that keeps an access by it below a length.
  llvm::DenseMap<const Value*, std::pair<const UpperBound*, AccessId>> stated_;
};

} // namespace

void findIndexBounds(KernelFacts& facts, Kernel& kernel) { BoundsFinder(facts, kernel).find(); }

} // namespace cudalint
