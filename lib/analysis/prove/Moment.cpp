#include "analysis/prove/Moment.h"

#include "analysis/prove/Addresses.h"
#include "analysis/prove/Loads.h"
#include "analysis/prove/Recurrences.h"
#include "analysis/symbolic/IrTerms.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned kDeepestValue = 400;

enum class Unknown : uint8_t { Thread = 1, Block, Turn, LastTurn, Value, Constant };

uint64_t keyOf(Unknown kind, uint64_t first, uint64_t second = 0) {
  return llvm::stable_hash_combine(static_cast<uint64_t>(kind), first, second, 1);
}

Number number(int64_t value) { return Integers::constant(value); }

bool isShiftRight(const llvm::Value* value) {
  using namespace llvm::PatternMatch;
  return match(value, m_Shr(m_Value(), m_Value()));
}

/// A compiler packs small structs into one word, and narrowing that is meant to lose bits.
bool holdsSeveralValues(const llvm::Value& word) {
  using namespace llvm::PatternMatch;
  const auto isUpperPart = [](const llvm::Value* value) {
    return match(value, m_Shr(m_Value(), m_SpecificInt_ICMP(llvm::CmpInst::ICMP_UGE, llvm::APInt(64, 32))));
  };
  return word.getType()->isIntegerTy(64) && !llvm::isa<llvm::Constant>(word) &&
         (llvm::isa<llvm::PtrToIntInst>(word) || match(&word, m_Or(m_Value(), m_Value())) ||
          isUpperPart(&word) || llvm::any_of(word.users(), [&](const llvm::User* user) {
            return user->getType() == word.getType() && isUpperPart(user);
          }));
}

/// What was put into a struct or a pointer only to be taken out again; otherwise null.
const llvm::Value* unpacked(const llvm::Value& value) {
  if (const auto* part = dyn_cast<llvm::ExtractValueInst>(&value))
    return llvm::FindInsertedValue(const_cast<llvm::Value*>(part->getAggregateOperand()), part->getIndices());
  const auto* cast = dyn_cast<llvm::PtrToIntInst>(&value);
  const llvm::Value* pointer = cast ? cast->getPointerOperand() : nullptr;
  while (pointer && llvm::isa<llvm::ExtractValueInst>(pointer))
    pointer = unpacked(*pointer);
  const auto* made = llvm::dyn_cast_or_null<llvm::IntToPtrInst>(pointer);
  return made && made->getSrcTy() == value.getType() && value.getType()->isIntegerTy(64) ? made->getOperand(0)
                                                                                         : nullptr;
}

} // namespace

Bounds boundsOf(const llvm::Type& type) {
  return type.isIntegerTy() ? Words::boundsOf(type.getIntegerBitWidth()) : Bounds();
}

bool isWord(const llvm::Value& value) {
  return value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() <= 64;
}

AnyThread::AnyThread(ProofLaunch& launch, unsigned threadNumber, unsigned blockNumber)
    : number(threadNumber) {
  Integers& integers = launch.integers;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    thread[axis] = integers.unknown(keyOf(Unknown::Thread, threadNumber, axis), {},
                                    {0, launch.block[axis].span.highest - 1});
    block[axis] = integers.unknown(keyOf(Unknown::Block, blockNumber, axis), {},
                                   {0, launch.grid[axis].span.highest - 1});
    exists = integers.both(exists, integers.both(integers.less(thread[axis], launch.block[axis]),
                                                 integers.less(block[axis], launch.grid[axis])));
  }
  for (const unsigned axis : {2, 1, 0})
    rank = integers.add(integers.multiply(rank, launch.block[axis]), thread[axis]);
}

Turns withAnyTurns(Turns turns, const llvm::BasicBlock* block, unsigned owner, ProofLaunch& launch) {
  for (const llvm::Loop* loop = launch.kernel.facts.structure.loops().getLoopFor(block); loop;
       loop = loop->getParentLoop())
    if (!turns.contains(loop))
      turns[loop] = launch.integers.unknown(keyOf(Unknown::Turn, owner, launch.idOf(loop->getHeader())), {},
                                            launch.turnLimits.at(block, *loop));
  return turns;
}

Moment& Moments::at(const llvm::BasicBlock* block, Turns turns) {
  turns = withAnyTurns(std::move(turns), block, thread_.number, launch_);
  decltype(moments_)::key_type key;
  for (const auto& [loop, turn] : turns)
    key[loop] = turn.terms;
  return moments_.try_emplace(std::move(key), launch_, thread_, std::move(turns)).first->second;
}

llvm::SmallVector<Number> Moment::placeOf(Sharers sharers, const llvm::Loop* innermost) {
  llvm::SmallVector<Number> place;
  if (sharers >= Sharers::Block) llvm::append_range(place, thread_.block);
  if (sharers == Sharers::None) llvm::append_range(place, thread_.thread);
  for (const llvm::Loop* loop = innermost; loop; loop = loop->getParentLoop())
    place.push_back(turnOf(*loop));
  return place;
}

Number Moment::turnOf(const llvm::Loop& loop) {
  if (const auto given = turns_.find(&loop); given != turns_.end()) return given->second;
  return launch_.integers.unknown(keyOf(Unknown::LastTurn, launch_.idOf(loop.getHeader())),
                                  placeOf(launch_.uniformity.ofLastTurn(loop), loop.getParentLoop()),
                                  launch_.turnLimits.ofLast(loop));
}

Moment Moment::inTurn(const llvm::Loop& loop, const Number& turn) const {
  Turns turns = turns_;
  std::erase_if(turns, [&](const auto& entry) { return loop.contains(entry.first); });
  turns[&loop] = turn;
  Moment other(launch_, thread_, std::move(turns));
  other.depth_ = depth_;
  other.isRunning_ = isRunning_;
  return other;
}

void Moment::run(const llvm::Loop& loop, llvm::ArrayRef<const llvm::PHINode*> phis,
                 llvm::ArrayRef<int64_t> values) {
  isRunning_ = true;
  turns_[&loop] = launch_.integers.unknown(keyOf(Unknown::Turn, kOfBoth + 1, launch_.idOf(loop.getHeader())),
                                           {}, {0, INFINITY});
  for (const auto [phi, value] : llvm::zip(phis, values))
    values_[phi] = number(value);
}

Number Moment::anyValueOf(const Instruction& instruction) {
  return anyValueOf(instruction, {}, launch_.uniformity.of(&instruction));
}

Number Moment::anyValueOf(const Instruction& instruction, llvm::ArrayRef<Number> inputs, Sharers sharers) {
  llvm::SmallVector<Number> arguments =
      placeOf(sharers, launch_.kernel.facts.structure.loops().getLoopFor(instruction.getParent()));
  llvm::append_range(arguments, inputs);
  return launch_.integers.unknown(keyOf(Unknown::Value, launch_.idOf(&instruction), inputs.size()), arguments,
                                  boundsOf(*instruction.getType()));
}

Claim Moment::cameRound(const llvm::Loop& loop) {
  Integers& integers = launch_.integers;
  const Number turn = turnOf(loop);
  if (turn.constant() == 0) return {};
  return integers.either(integers.equal(turn, number(0)),
                         inTurn(loop, integers.subtract(turn, number(1))).continues(loop));
}

Claim Moment::takesEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  const llvm::BranchInst* branch = conditionalBranchOf(*from);
  if (!branch || branch->getSuccessor(0) == branch->getSuccessor(1)) return {};
  const Claim holds = launch_.words.truthOf(valueOf(branch->getCondition()));
  return branch->getSuccessor(0) == to ? holds : launch_.integers.negation(holds);
}

Claim Moment::reachesFrom(const llvm::BasicBlock* dominator, const llvm::BasicBlock* block) {
  Claim all;
  for (const auto* node = launch_.kernel.facts.structure.dominators().getNode(block);
       node->getBlock() != dominator; node = node->getIDom())
    all = launch_.integers.both(followsItsDominator(node->getBlock()), all);
  return all;
}

Claim Moment::followsItsDominator(const llvm::BasicBlock* block) {
  if (const auto known = follows_.find(block); known != follows_.end()) return known->second;
  const Structure& structure = launch_.kernel.facts.structure;
  const llvm::BasicBlock* dominator = structure.dominators().getNode(block)->getIDom()->getBlock();
  const llvm::Loop* around = structure.loops().getLoopFor(dominator);
  const bool leavesLoop = around && !around->contains(block);
  // Why a loop ended matters only for a given turn of it, and for the indices that come out of it.
  const bool tellsExit =
      leavesLoop && knowsExits_ &&
      (llvm::any_of(turns_,
                    [&](const auto& turn) {
                      return turn.first->contains(dominator) && !turn.first->contains(block);
                    }) ||
       llvm::any_of(block->phis(), [](const llvm::PHINode& phi) { return phi.getType()->isIntOrPtrTy(); }));
  const bool isSure =
      structure.rejoinOf(dominator) == block && !tellsExit && launch_.staysInTurn(dominator, block);
  Claim any{isSure ? Claim::kTrue : Claim::kFalse};
  for (const llvm::BasicBlock* source : llvm::predecessors(block))
    if (!isSure && !structure.dominators().dominates(block, source))
      any = launch_.integers.either(
          any, launch_.integers.both(reachesFrom(dominator, source), takesEdge(source, block)));
  return follows_[block] = any;
}

Claim Moment::reaches(const llvm::BasicBlock* block) {
  return reachesFrom(&block->getParent()->getEntryBlock(), block);
}

Claim Moment::continues(const llvm::Loop& loop) {
  Claim any{Claim::kFalse};
  for (const llvm::BasicBlock* source : llvm::predecessors(loop.getHeader()))
    if (loop.contains(source))
      any = launch_.integers.either(any, launch_.integers.both(reachesFrom(loop.getHeader(), source),
                                                               takesEdge(source, loop.getHeader())));
  return any;
}

Claim Moment::executes(const Instruction& instruction) {
  Integers& integers = launch_.integers;
  const Structure& structure = launch_.kernel.facts.structure;
  Claim all = integers.both(thread_.exists, reaches(instruction.getParent()));
  for (const llvm::Loop* loop = structure.loops().getLoopFor(instruction.getParent()); loop;
       loop = loop->getParentLoop()) {
    // A test at the head has said all that is needed, unless it is one for equality.
    const llvm::BranchInst* test =
        loop->isLoopExiting(loop->getHeader()) ? conditionalBranchOf(*loop->getHeader()) : nullptr;
    if (test && loop->getHeader() != loop->getLoopLatch() && instruction.getParent() != loop->getHeader())
      continue;
    all = integers.both(all, cameRound(*loop));
  }
  for (const Instruction* assertion : launch_.assertions) {
    const llvm::Loop* loop = structure.loops().getLoopFor(assertion->getParent());
    if (loop && !structure.dominators().dominates(assertion, &instruction)) continue;
    if (loop && !loop->contains(&instruction)) continue;
    all = integers.both(all, integers.either(integers.negation(reaches(assertion->getParent())),
                                             launch_.words.truthOf(valueOf(assertion->getOperand(0)))));
  }
  for (const Instruction* division : launch_.divisions)
    if (structure.dominators().dominates(division, &instruction))
      all =
          integers.both(all, integers.negation(integers.equal(valueOf(division->getOperand(1)), number(0))));
  return all;
}

Number Moment::valueOf(const llvm::Value* value) {
  if (const auto* constant = dyn_cast<llvm::ConstantInt>(value); constant && isWord(*value))
    return number(constant->getBitWidth() == 1 ? static_cast<int64_t>(constant->getZExtValue())
                                               : constant->getSExtValue());
  if (llvm::isa<llvm::GlobalVariable, llvm::AllocaInst, llvm::ConstantPointerNull>(value)) return number(0);
  if (const auto known = values_.find(value); known != values_.end()) return known->second;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  std::optional<Number> result;
  if (const auto* address = dyn_cast<llvm::GEPOperator>(value); address && depth_ < kDeepestValue)
    result = ofAddress(*address);
  if (const auto* cast = dyn_cast<llvm::AddrSpaceCastOperator>(value))
    result = valueOf(cast->getPointerOperand());
  if (const std::optional<RebuiltPointer> rebuilt = rebuiltPointerOf(*value)) {
    result = valueOf(rebuilt->base);
    for (const llvm::Value* offset : rebuilt->offsets)
      result = launch_.integers.add(*result, valueOf(offset));
  }
  if (const auto* instruction = dyn_cast<Instruction>(value); instruction && !result)
    result = depth_ < kDeepestValue ? translate(*instruction) : anyValueOf(*instruction, {}, Sharers::None);
  // Each thread may read its own value out of an undefined one.
  if (!result)
    result =
        launch_.integers.unknown(keyOf(Unknown::Constant, launch_.idOf(value)),
                                 llvm::isa<llvm::UndefValue>(value) ? llvm::ArrayRef<Number>(thread_.thread)
                                                                    : llvm::ArrayRef<Number>(),
                                 boundsOf(*value->getType()));
  return values_[value] = *result;
}

Number Moment::translate(const Instruction& instruction) {
  if (const std::optional<Primitive> primitive = primitiveOf(instruction))
    return ofPrimitive(*primitive, instruction);
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) return loadedValueOf(*load, *this);
  if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) return drawnValueOf(*update, *this);
  if (const llvm::Value* packed = isWord(instruction) ? unpacked(instruction) : nullptr)
    return valueOf(packed);
  std::optional<Number> result;
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    const llvm::Loop* loop = launch_.kernel.facts.structure.loops().getLoopFor(phi->getParent());
    result =
        loop && loop->getHeader() == phi->getParent() ? carriedValueOf(*phi, *loop, *this) : ofChoice(*phi);
  } else if (const auto* test = dyn_cast<llvm::ICmpInst>(&instruction); test && isWord(*test)) {
    result = ofComparison(*test);
  } else if (llvm::isa<llvm::SelectInst>(instruction) && isWord(*instruction.getOperand(0)) &&
             (isWord(instruction) || instruction.getType()->isPointerTy())) {
    result = launch_.integers.choose(launch_.words.truthOf(valueOf(instruction.getOperand(0))),
                                     valueOf(instruction.getOperand(1)), valueOf(instruction.getOperand(2)));
  } else if (isWord(instruction) && instruction.getNumOperands() != 0 && isWord(*instruction.getOperand(0))) {
    result = ofArithmetic(instruction);
  }
  return result ? *result : anyValueOf(instruction);
}

std::optional<Number> Moment::ofArithmetic(const Instruction& instruction) {
  Words& words = launch_.words;
  const unsigned bits = instruction.getType()->getIntegerBitWidth();
  const auto operand = [&](unsigned index) { return valueOf(instruction.getOperand(index)); };
  if (llvm::isa<llvm::TruncInst>(instruction) && holdsSeveralValues(*instruction.getOperand(0)))
    return words.wrapped(operand(0), bits);
  if (llvm::isa<llvm::CastInst, llvm::FreezeInst>(instruction))
    return words.resized(operand(0), instruction.getOperand(0)->getType()->getIntegerBitWidth(), bits,
                         llvm::isa<llvm::SExtInst>(instruction));
  // `x << 8 >> 24` is meant to lose bits too.
  if (instruction.getOpcode() == Instruction::Shl && bits == 32 &&
      llvm::any_of(instruction.users(), isShiftRight))
    return words.wrapped(words.binary(TermOp::Shl, operand(0), operand(1), bits), bits);
  if (const std::optional<TermOp> op = termOperationOf(instruction.getOpcode()))
    return words.binary(*op, operand(0), operand(1), bits);
  if (const auto* extreme = dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const Claim isLess = words.truthOf(
        words.binary(extreme->isSigned() ? TermOp::SLess : TermOp::ULess, operand(0), operand(1), bits));
    return extreme->isMin() ? launch_.integers.choose(isLess, operand(0), operand(1))
                            : launch_.integers.choose(isLess, operand(1), operand(0));
  }
  const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (!intrinsic) return std::nullopt;
  if (llvm::is_contained({llvm::Intrinsic::ctlz, llvm::Intrinsic::cttz, llvm::Intrinsic::ctpop},
                         intrinsic->getIntrinsicID()))
    return words.bitCount(intrinsic->getIntrinsicID(), operand(0), bits);
  if (intrinsic->getIntrinsicID() != llvm::Intrinsic::abs) return std::nullopt;
  return launch_.integers.choose(launch_.integers.less(operand(0), number(0)),
                                 words.binary(TermOp::Sub, number(0), operand(0), bits), operand(0));
}

std::optional<Number> Moment::ofComparison(const llvm::ICmpInst& test) {
  const llvm::Value* left = test.getOperand(0);
  const llvm::Value* right = test.getOperand(1);
  TermOp less = test.isSigned() ? TermOp::SLess : TermOp::ULess;
  if (left->getType()->isPointerTy()) {
    const Target& target = launch_.targetOf(left);
    if (llvm::isa<llvm::ConstantPointerNull>(right) && test.isEquality() &&
        primitiveOf(*left) == Primitive::Parameter) {
      const Claim isNull = launch_.isNull[selectorOf(*left)];
      return launch_.words.bitOf(test.isTrueWhenEqual() ? isNull : launch_.integers.negation(isNull));
    }
    // A pointer that may be null has no offset to compare.
    if (target.objects.size() != 1 || target.mayBeNull || launch_.targetOf(right).mayBeNull ||
        target.objects != launch_.targetOf(right).objects)
      return std::nullopt;
    less = TermOp::SLess;
  } else if (!isWord(*left)) {
    return std::nullopt;
  }
  const unsigned bits = isWord(*left) ? left->getType()->getIntegerBitWidth() : 64;
  const llvm::CmpInst::Predicate predicate = test.getPredicate();
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate)) std::swap(left, right);
  const Claim holds = launch_.words.truthOf(
      launch_.words.binary(test.isEquality() ? TermOp::Equal : less, valueOf(left), valueOf(right), bits));
  const bool isNegated = predicate == llvm::CmpInst::ICMP_NE || llvm::ICmpInst::isLE(predicate) ||
                         llvm::ICmpInst::isGE(predicate);
  return launch_.words.bitOf(isNegated ? launch_.integers.negation(holds) : holds);
}

std::optional<Number> Moment::ofAddress(const llvm::GEPOperator& address) {
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
  llvm::APInt constant(64, 0);
  if (!address.getType()->isPointerTy() ||
      !address.collectOffset(launch_.kernel.facts.structure.function().getDataLayout(), 64, scaled, constant))
    return std::nullopt;
  Number offset = launch_.integers.add(valueOf(address.getPointerOperand()), number(constant.getSExtValue()));
  for (const auto& [index, scale] : scaled)
    offset =
        launch_.integers.add(offset, launch_.integers.multiply(valueOf(index), number(scale.getSExtValue())));
  return offset;
}

Number Moment::ofChoice(const llvm::PHINode& phi) {
  const llvm::BasicBlock* dominator =
      launch_.kernel.facts.structure.dominators().getNode(phi.getParent())->getIDom()->getBlock();
  std::optional<Number> result;
  for (const llvm::BasicBlock* source : phi.blocks()) {
    // What a count holds after its loop depends on that not having ended sooner.
    const llvm::Loop* left = launch_.kernel.facts.structure.loops().getLoopFor(source);
    if (left && !left->contains(&phi) && left->isInnermost() && !turns_.contains(left) &&
        left_.insert(left).second)
      launch_.integers.require(turnOf(*left), cameRound(*left));
    const Number value = valueOf(phi.getIncomingValueForBlock(source));
    result = result ? launch_.integers.choose(launch_.integers.both(reachesFrom(dominator, source),
                                                                    takesEdge(source, phi.getParent())),
                                              value, *result)
                    : value;
  }
  return *result;
}

Number Moment::ofPrimitive(Primitive primitive, const Instruction& call) {
  if (primitive == Primitive::Parameter) return launch_.slots[selectorOf(call)];
  if (primitive != Primitive::Special) return anyValueOf(call);
  Integers& integers = launch_.integers;
  const unsigned axis = selectorOf(call) % kAxes;
  switch (static_cast<SpecialRegister>(selectorOf(call) - axis)) {
  case SpecialRegister::ThreadIdx: return thread_.thread[axis];
  case SpecialRegister::BlockIdx: return thread_.block[axis];
  case SpecialRegister::BlockDim: return launch_.block[axis];
  case SpecialRegister::GridDim: return launch_.grid[axis];
  case SpecialRegister::ClusterDim: return anyValueOf(call);
  case SpecialRegister::Lane: break;
  }
  return axis == 0 ? integers.remainder(thread_.rank, number(kLanes)) : anyValueOf(call);
}

} // namespace cudalint
