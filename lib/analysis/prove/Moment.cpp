#include "analysis/prove/Moment.h"

#include "analysis/symbolic/IrTerms.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned kDeepestValue = 400;
constexpr unsigned kDeepestInvariant = 12;

enum class Unknown : uint8_t { Thread = 1, Block, Turn, LastTurn, Value, Memory, Constant };

uint64_t keyOf(Unknown kind, uint64_t first, uint64_t second = 0) {
  return llvm::stable_hash_combine(static_cast<uint64_t>(kind), first, second, 1);
}

Number number(int64_t value) { return Integers::constant(value); }

Bounds boundsOf(const llvm::Type& type) {
  return type.isIntegerTy() ? Words::boundsOf(type.getIntegerBitWidth()) : Bounds();
}

bool isWord(const llvm::Value& value) {
  return value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() <= 64;
}

} // namespace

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
}

Turns withAnyTurns(Turns turns, const llvm::BasicBlock* block, unsigned owner, ProofLaunch& launch) {
  for (const llvm::Loop* loop = launch.kernel.facts.structure.loops().getLoopFor(block); loop;
       loop = loop->getParentLoop())
    if (!turns.contains(loop))
      turns[loop] = launch.integers.unknown(keyOf(Unknown::Turn, owner, launch.idOf(loop->getHeader())), {},
                                            {0, INFINITY});
  return turns;
}

Number Moment::turnOf(const llvm::Loop& loop) {
  if (const auto given = turns_.find(&loop); given != turns_.end()) return given->second;
  const bool isOfBlock = llvm::all_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    const llvm::BranchInst* branch = conditionalBranchOf(*block);
    const bool decidesExit = loop.isLoopExiting(block) || loop.getExitingBlock() != loop.getHeader();
    return !branch || !decidesExit || launch_.isUniform(branch->getCondition());
  });
  llvm::SmallVector<Number> arguments(thread_.block.begin(), thread_.block.end());
  if (!isOfBlock) llvm::append_range(arguments, thread_.thread);
  for (const llvm::Loop* outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    arguments.push_back(turnOf(*outer));
  return launch_.integers.unknown(keyOf(Unknown::LastTurn, launch_.idOf(loop.getHeader())), arguments,
                                  {0, INFINITY});
}

Number Moment::anyValueOf(const Instruction& instruction, llvm::ArrayRef<Number> inputs, bool isOfBlock) {
  llvm::SmallVector<Number> arguments(inputs);
  llvm::append_range(arguments, thread_.block);
  if (!isOfBlock) llvm::append_range(arguments, thread_.thread);
  for (const llvm::Loop* loop = launch_.kernel.facts.structure.loops().getLoopFor(instruction.getParent());
       loop; loop = loop->getParentLoop())
    arguments.push_back(turnOf(*loop));
  return launch_.integers.unknown(keyOf(Unknown::Value, launch_.idOf(&instruction), arguments.size()),
                                  arguments, boundsOf(*instruction.getType()));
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
  // A loop that it leaves in a given turn may not end in that turn.
  const bool isSure = structure.rejoinOf(dominator) == block && !(leavesLoop && knowsExits_) &&
                      (leavesLoop || !around || launch_.staysInTurn(dominator, block));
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
    Turns before = turns_;
    std::erase_if(before, [&](const auto& entry) { return loop->contains(entry.first); });
    before[loop] = integers.subtract(turnOf(*loop), number(1));
    all = integers.both(all, integers.either(integers.equal(turnOf(*loop), number(0)),
                                             Moment(launch_, thread_, std::move(before)).continues(*loop)));
  }
  for (const Instruction* assertion : launch_.assertions) {
    const llvm::Loop* loop = structure.loops().getLoopFor(assertion->getParent());
    if (loop && !structure.dominators().dominates(assertion, &instruction)) continue;
    if (loop && !loop->contains(&instruction)) continue;
    all = integers.both(all, integers.either(integers.negation(reaches(assertion->getParent())),
                                             launch_.words.truthOf(valueOf(assertion->getOperand(0)))));
  }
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
  if (const auto* instruction = dyn_cast<Instruction>(value); instruction && !result)
    result = depth_ < kDeepestValue ? translate(*instruction) : anyValueOf(*instruction, {}, false);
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
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) return ofLoad(*load);
  std::optional<Number> result;
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    const llvm::Loop* loop = launch_.kernel.facts.structure.loops().getLoopFor(phi->getParent());
    result = loop && loop->getHeader() == phi->getParent() ? ofLoopCarried(*phi, *loop) : ofChoice(*phi);
  } else if (const auto* test = dyn_cast<llvm::ICmpInst>(&instruction); test && isWord(*test)) {
    result = ofComparison(*test);
  } else if (llvm::isa<llvm::SelectInst>(instruction) && isWord(*instruction.getOperand(0)) &&
             (isWord(instruction) || instruction.getType()->isPointerTy())) {
    result = launch_.integers.choose(launch_.words.truthOf(valueOf(instruction.getOperand(0))),
                                     valueOf(instruction.getOperand(1)), valueOf(instruction.getOperand(2)));
  } else if (isWord(instruction) && instruction.getNumOperands() != 0 && isWord(*instruction.getOperand(0))) {
    result = ofArithmetic(instruction);
  }
  return result ? *result : anyValueOf(instruction, {}, launch_.isUniform(&instruction));
}

std::optional<Number> Moment::ofArithmetic(const Instruction& instruction) {
  Words& words = launch_.words;
  const unsigned bits = instruction.getType()->getIntegerBitWidth();
  const auto operand = [&](unsigned index) { return valueOf(instruction.getOperand(index)); };
  if (llvm::isa<llvm::CastInst, llvm::FreezeInst>(instruction))
    return words.resized(operand(0), instruction.getOperand(0)->getType()->getIntegerBitWidth(), bits,
                         llvm::isa<llvm::SExtInst>(instruction));
  if (const std::optional<TermOp> op = termOperationOf(instruction.getOpcode()))
    return words.binary(*op, operand(0), operand(1), bits);
  if (const auto* extreme = dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const Claim isLess = words.truthOf(
        words.binary(extreme->isSigned() ? TermOp::SLess : TermOp::ULess, operand(0), operand(1), bits));
    return extreme->isMin() ? launch_.integers.choose(isLess, operand(0), operand(1))
                            : launch_.integers.choose(isLess, operand(1), operand(0));
  }
  const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (!intrinsic || intrinsic->getIntrinsicID() != llvm::Intrinsic::abs) return std::nullopt;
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

bool Moment::isInvariant(const llvm::Value* value, const llvm::Loop& loop, unsigned depth) const {
  if (loop.isLoopInvariant(value)) return true;
  const auto& instruction = llvm::cast<Instruction>(*value);
  if (llvm::is_contained({Primitive::Parameter, Primitive::Special}, primitiveOf(instruction))) return true;
  return depth < kDeepestInvariant && llvm::isa<llvm::BinaryOperator, llvm::CastInst>(instruction) &&
         llvm::all_of(
             instruction.operand_values(),
             [&](const llvm::Value* operand) { return isInvariant(operand, loop, depth + 1); });
}

/// `next - phi`, if that is the same in each turn.
std::optional<Number> Moment::changeOf(const llvm::Value* next, const llvm::PHINode& phi,
                                       const llvm::Loop& loop) {
  if (next == &phi) return number(0);
  const auto* link = dyn_cast<Instruction>(next);
  if (!link || !loop.contains(link)) return std::nullopt;
  Integers& integers = launch_.integers;
  if (const auto* address = dyn_cast<llvm::GEPOperator>(link)) {
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
    llvm::APInt constant(64, 0);
    std::optional<Number> change = changeOf(address->getPointerOperand(), phi, loop);
    if (!change || !address->collectOffset(link->getDataLayout(), 64, scaled, constant)) return std::nullopt;
    for (const auto& [index, scale] : scaled) {
      if (!isInvariant(index, loop)) return std::nullopt;
      change = integers.add(*change, integers.multiply(valueOf(index), number(scale.getSExtValue())));
    }
    return integers.add(*change, number(constant.getSExtValue()));
  }
  if (!isWord(*link) || link->getType()->getIntegerBitWidth() < 32) return std::nullopt;
  if (llvm::isa<llvm::SExtInst, llvm::TruncInst>(link)) return changeOf(link->getOperand(0), phi, loop);
  const bool isSum = link->getOpcode() == Instruction::Add;
  if (!isSum && link->getOpcode() != Instruction::Sub) return std::nullopt;
  const unsigned moved = isSum && isInvariant(link->getOperand(0), loop) ? 1 : 0;
  const std::optional<Number> before = isInvariant(link->getOperand(1 - moved), loop)
                                           ? changeOf(link->getOperand(moved), phi, loop)
                                           : std::nullopt;
  if (!before) return std::nullopt;
  const Number step = valueOf(link->getOperand(1 - moved));
  return isSum ? integers.add(*before, step) : integers.subtract(*before, step);
}

std::optional<Number> Moment::ofLoopCarried(const llvm::PHINode& phi, const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  if (!loop.getLoopPreheader() || !loop.getLoopLatch()) return std::nullopt;
  Integers& integers = launch_.integers;
  Number start = valueOf(phi.getIncomingValueForBlock(loop.getLoopPreheader()));
  const llvm::Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  const Number turn = turnOf(loop);
  if (turn.constant() == 0) return start;
  const bool isPlain =
      phi.getType()->isPointerTy() || (isWord(phi) && phi.getType()->getIntegerBitWidth() >= 32);
  if (const std::optional<Number> step = isPlain ? changeOf(next, phi, loop) : std::nullopt)
    return integers.add(start, integers.multiply(turn, *step));

  if (const std::optional<Shift> shift = isPlain && isWord(phi) ? shiftOf(phi, loop) : std::nullopt;
      shift && shift->bits != 0) {
    const unsigned bits = phi.getType()->getIntegerBitWidth();
    const auto after = [&](unsigned turns) {
      Number value = start;
      for (unsigned each = 0; each < turns; ++each)
        value = launch_.words.binary(
            shift->op, value, number(shift->op == TermOp::SDiv ? int64_t{1} << shift->bits : shift->bits),
            bits);
      return value;
    };
    if (start.constant() && (shift->op != TermOp::Shl || start.span.lowest >= 0)) {
      // With all its bits shifted out it stays as it is. Doubling stops short of the sign, which would be a
      // wrap.
      llvm::SmallVector<int64_t> values{*start.constant()};
      while (
          values.size() <= bits &&
          (shift->op != TermOp::Shl ||
           (values.back() > 0 && values.back() < int64_t{1} << (bits - 1 - std::min(shift->bits, bits - 2)))))
        values.push_back(*after(values.size()).constant());
      return integers.lookUp(turn, values);
    }
    const Number distance = integers.multiply(turn, number(shift->bits));
    if (shift->op != TermOp::SDiv) return launch_.words.binary(shift->op, start, distance, bits);
    if (start.span.lowest >= 0) return launch_.words.binary(TermOp::AShr, start, distance, bits);
  }
  return integers.choose(integers.equal(turn, number(0)), start,
                         anyValueOf(phi, {}, launch_.isUniform(&phi)));
}

Number Moment::ofChoice(const llvm::PHINode& phi) {
  const llvm::BasicBlock* dominator =
      launch_.kernel.facts.structure.dominators().getNode(phi.getParent())->getIDom()->getBlock();
  std::optional<Number> result;
  for (const llvm::BasicBlock* source : phi.blocks()) {
    const Number value = valueOf(phi.getIncomingValueForBlock(source));
    result = result ? launch_.integers.choose(launch_.integers.both(reachesFrom(dominator, source),
                                                                    takesEdge(source, phi.getParent())),
                                              value, *result)
                    : value;
  }
  return *result;
}

/// Threads of a block that read one place in one phase read one value, unless they race with a store to it.
Number Moment::ofLoad(const llvm::LoadInst& load) {
  const Target& target = launch_.targetOf(load.getPointerOperand());
  if (!load.isSimple() || target.objects.size() != 1 || target.space == MemorySpace::Local)
    return anyValueOf(load, {}, false);
  const Number offset = valueOf(load.getPointerOperand());
  if (launch_.isWritten(target) || target.space == MemorySpace::Shared) return anyValueOf(load, offset, true);
  return launch_.integers.unknown(
      keyOf(Unknown::Memory, launch_.idOf(target.objects.front()), launch_.idOf(load.getType())), offset,
      boundsOf(*load.getType()));
}

Number Moment::ofPrimitive(Primitive primitive, const Instruction& call) {
  if (primitive == Primitive::Parameter) return launch_.slots[selectorOf(call)];
  if (primitive != Primitive::Special) return anyValueOf(call, {}, launch_.isUniform(&call));
  Integers& integers = launch_.integers;
  const unsigned axis = selectorOf(call) % kAxes;
  switch (static_cast<SpecialRegister>(selectorOf(call) - axis)) {
  case SpecialRegister::ThreadIdx: return thread_.thread[axis];
  case SpecialRegister::BlockIdx: return thread_.block[axis];
  case SpecialRegister::BlockDim: return launch_.block[axis];
  case SpecialRegister::GridDim: return launch_.grid[axis];
  case SpecialRegister::ClusterDim: return anyValueOf(call, {}, true);
  case SpecialRegister::Lane: break;
  }
  Number flat = thread_.thread[2];
  for (const unsigned lower : {1, 0})
    flat = integers.add(integers.multiply(flat, launch_.block[lower]), thread_.thread[lower]);
  return axis == 0 ? integers.remainder(flat, number(kLanes)) : anyValueOf(call, {}, false);
}

} // namespace cudalint
