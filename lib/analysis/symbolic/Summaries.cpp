#include "analysis/symbolic/Summaries.h"

#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Value;
using Kind = SummaryVariable::Kind;

/// Each object starts at a multiple of this, so that pointers are plain numbers.
constexpr unsigned kObjectShift = 44;
/// Counters are taken to stay below this, where a 32-bit one cannot have wrapped.
constexpr int64_t kFarthestCount = int64_t{1} << 30;
constexpr int64_t kLargestSkew = 15;

} // namespace

Summaries::Summaries(const KernelFacts& facts, const Launch& launch, llvm::ArrayRef<Term> slots,
                     std::vector<Pointer> pointers, SymbolId firstVariable)
    : IrTerms(facts, launch, slots), pointers_(std::move(pointers)), firstVariable_(firstVariable),
      block_(launch.block), grid_(launch.grid) {}

Term Summaries::variable(Kind kind, unsigned index, unsigned bits, Domain domain) {
  if (domain.lowest == domain.highest) return Term::constant(domain.lowest, bits);
  const auto make = [&] {
    variables_.push_back({kind, index, domain});
    return Term::symbol(firstVariable_ + variables_.size() - 1, bits);
  };
  if (kind == Kind::Opaque) return make();
  Term& known = named_[{kind, index}];
  return known ? known : known = make();
}

const SummaryVariable* Summaries::variableOf(SymbolId symbol) const {
  return symbol < firstVariable_ ? nullptr : &variables_[symbol - firstVariable_];
}

SymbolValues Summaries::valuesIn(const ThreadId& thread, SymbolValues values) const {
  for (const auto [number, each] : llvm::enumerate(variables_))
    values[firstVariable_ + number] =
        static_cast<int64_t>(each.kind == Kind::Thread   ? thread.thread[each.index]
                             : each.kind == Kind::Block  ? thread.block[each.index]
                             : each.kind == Kind::Loaded ? 1
                                                         : 0);
  return values;
}

std::vector<Term> Summaries::placesWithin(const SymbolSet& symbols) const {
  std::vector<Term> conditions;
  for (const SymbolId symbol : symbols) {
    const SummaryVariable* each = variableOf(symbol);
    if (!each || each->kind > Kind::Block) continue;
    const Term& size = (each->kind == Kind::Thread ? block_ : grid_)[each->index];
    if (!size.value())
      conditions.push_back(Term::binary(TermOp::ULess, Term::symbol(symbol, 32), size.resized(32, false)));
  }
  return conditions;
}

Term Summaries::conditionToTake(const llvm::BranchInst& branch, unsigned successor) {
  const Term condition = of(branch.getCondition());
  return conditionToReach(branch.getParent()) & (successor == 0 ? condition : ~condition);
}

Term Summaries::stepOf(const llvm::PHINode& counter) {
  const llvm::Loop& loop = *facts().structure.loops().getLoopFor(counter.getParent());
  const unsigned bits = counter.getType()->isPointerTy() ? 64 : counter.getType()->getIntegerBitWidth();
  Term step = Term::constant(0, bits);
  // LoopFacts has made sure that one operand of each link leads to the counter, and the others are invariant.
  for (const Value* link = counter.getIncomingValueForBlock(loop.getLoopLatch()); link != &counter;) {
    const auto& instruction = llvm::cast<llvm::Instruction>(*link);
    const unsigned moved = loop.isLoopInvariant(instruction.getOperand(0)) ? 1 : 0;
    link = instruction.getOperand(moved);
    if (llvm::isa<llvm::CastInst>(instruction)) continue;
    const auto* address = dyn_cast<llvm::GEPOperator>(&instruction);
    const Term change = address ? ofAddress(*address) : of(instruction.getOperand(1 - moved));
    if (!change) return {};
    step = instruction.getOpcode() == llvm::Instruction::Sub ? step - change.resized(bits, true)
                                                             : step + change.resized(bits, true);
  }
  return step;
}

Term Summaries::turnOf(const llvm::Loop& loop) {
  const auto known = facts().loops.find(&loop);
  const unsigned index = known - facts().loops.begin();
  if (const auto made = named_.find({Kind::Turn, index}); made != named_.end()) return made->second;
  // The last turn only finds that the loop is over.
  int64_t last = known->second.tripCount
                     ? static_cast<int64_t>(std::min<uint64_t>(*known->second.tripCount + 2, kFarthestCount))
                     : kFarthestCount;
  for (const llvm::PHINode* counter : known->second.counters)
    if (const std::optional<int64_t> step = stepOf(*counter).signedValue();
        step && counter->getType()->isIntegerTy(32))
      last = std::min(last, kFarthestCount / std::max<int64_t>(1, std::abs(*step)));
  // A value that is doubled or halved in each turn, and tested, has ended its loop when its bits are gone.
  if (const llvm::BranchInst* exit = conditionalBranchOf(*loop.getHeader());
      exit && loop.isLoopExiting(loop.getHeader()))
    for (const llvm::PHINode& phi : loop.getHeader()->phis())
      if (const std::optional<Shift> shift = shiftOf(phi, loop);
          shift && shift->bits != 0 && operandSliceOf(exit->getCondition(), facts().structure).contains(&phi))
        last = std::min<int64_t>(last, 30 / shift->bits);
  return variable(Kind::Turn, index, 32, {0, std::max<int64_t>(1, last)});
}

Term Summaries::ofLoopCarried(const llvm::PHINode& phi) {
  const llvm::Loop& loop = *facts().structure.loops().getLoopFor(phi.getParent());
  const Term start =
      loop.getLoopPreheader() ? of(phi.getIncomingValueForBlock(loop.getLoopPreheader())) : Term();
  if (!start) return {};
  const Term turn = turnOf(loop);
  const unsigned bits = start.bits();
  if (llvm::is_contained(facts().loops.find(&loop)->second.counters, &phi))
    if (const Term step = stepOf(phi)) return start + turn.resized(bits, false) * step;
  if (const std::optional<Shift> shift = shiftOf(phi, loop); shift && bits >= 32) {
    const Term amount = turn.resized(bits, false) * Term::constant(shift->bits, bits);
    return Term::binary(shift->op, start,
                        shift->op == TermOp::SDiv ? Term::binary(TermOp::Shl, Term::constant(1, bits), amount)
                                                  : amount);
  }
  return Term::select(turn.isNonZero(), unknown(phi), start);
}

/// Without its base.
Term Summaries::ofAddress(const llvm::GEPOperator& address) {
  llvm::SmallMapVector<Value*, llvm::APInt, 4> scaled;
  llvm::APInt constant(64, 0);
  if (!address.collectOffset(facts().structure.function().getDataLayout(), 64, scaled, constant)) return {};
  Term offset = Term::constant(constant.getZExtValue(), 64);
  for (const auto& [index, scale] : scaled) {
    const Term term = of(index);
    if (!term) return {};
    offset = offset + term.resized(64, true) * Term::constant(scale.getZExtValue(), 64);
  }
  return offset;
}

Term Summaries::ofLoad(const llvm::LoadInst& load) {
  const Value* object = llvm::getUnderlyingObject(load.getPointerOperand(), 0);
  const MemorySpace space = spaceOf(*object);
  // What the kernel stores itself is not for the analysis to choose.
  const bool isGiven = space == MemorySpace::Local ? isCompilerMade(*object) : space != MemorySpace::Shared;
  if (!isGiven || !load.isSimple() || !load.getType()->isIntegerTy()) return {};
  const auto make = [&] {
    return variable(Kind::Loaded, facts().ids.lookup(&load), load.getType()->getIntegerBitWidth(), {});
  };
  if (facts().dependences.of(&load).all.hasThreadData()) return make();
  Term& known = loaded_[{load.getPointerOperand(), load.getType()}];
  return known ? known : known = make();
}

std::optional<unsigned> Summaries::slotBehind(const Value* pointer) const {
  const Value* object = llvm::getUnderlyingObject(pointer, 0);
  return primitiveOf(*object) == Primitive::Parameter ? std::optional(selectorOf(*object)) : std::nullopt;
}

Term Summaries::ofNullTest(const llvm::ICmpInst& test) {
  const unsigned tested = llvm::isa<llvm::ConstantPointerNull>(test.getOperand(0)) ? 1 : 0;
  const std::optional<unsigned> slot = slotBehind(test.getOperand(tested));
  if (!slot || !test.isEquality() || !llvm::isa<llvm::ConstantPointerNull>(test.getOperand(1 - tested)))
    return {};
  const Term isNull = pointers_[*slot] == Pointer::Unknown ? variable(Kind::IsNull, *slot, 1, {0, 1})
                                                           : Term::boolean(pointers_[*slot] == Pointer::Null);
  return test.isTrueWhenEqual() ? isNull : ~isNull;
}

Term Summaries::translate(const llvm::Instruction& instruction) {
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction))
    return isLoopCarried(*phi, facts().structure) ? ofLoopCarried(*phi) : ofChoice(*phi);
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) return ofLoad(*load);
  if (const auto* address = dyn_cast<llvm::GEPOperator>(&instruction)) {
    const Term base = of(address->getPointerOperand());
    const Term offset = ofAddress(*address);
    return base && offset ? base + offset : Term();
  }
  if (const auto* test = dyn_cast<llvm::ICmpInst>(&instruction);
      test && test->getOperand(0)->getType()->isPointerTy()) {
    if (Term isNull = ofNullTest(*test)) return isNull;
    // Whether two arguments are one buffer is not in their terms.
    if (llvm::getUnderlyingObjectAggressive(test->getOperand(0)) !=
        llvm::getUnderlyingObjectAggressive(test->getOperand(1)))
      return {};
  }
  if (llvm::isa<llvm::PtrToIntInst>(instruction)) {
    const std::optional<unsigned> slot = slotBehind(instruction.getOperand(0));
    const Term pointer = slot ? of(instruction.getOperand(0)) : Term();
    if (!pointer) return {};
    const Term skew = variable(
        Kind::Skew, *slot, 64,
        {0, llvm::is_contained({Pointer::Unknown, Pointer::NonNull}, pointers_[*slot]) ? kLargestSkew : 0});
    return (pointer + skew * Term::constant(std::max(1U, facts().lowered.slots[*slot].elementBytes), 64))
        .resized(instruction.getType()->getIntegerBitWidth(), false);
  }
  if (primitiveOf(instruction) != Primitive::Special) return IrTerms::translate(instruction);

  const auto index = [&](Kind kind, unsigned axis) {
    const Term& size = (kind == Kind::Thread ? block_ : grid_)[axis];
    return variable(
        kind, axis, 32,
        {0, std::max<int64_t>(1, size.signedValue().value_or(kind == Kind::Thread ? 1024 : INT32_MAX)) - 1});
  };
  const unsigned axis = selectorOf(instruction) % kAxes;
  switch (static_cast<SpecialRegister>(selectorOf(instruction) - axis)) {
  case SpecialRegister::ThreadIdx: return index(Kind::Thread, axis);
  case SpecialRegister::BlockIdx: return index(Kind::Block, axis);
  case SpecialRegister::Lane: {
    const Term flat = index(Kind::Thread, 0) +
                      block_[0].resized(32, false) *
                          (index(Kind::Thread, 1) + block_[1].resized(32, false) * index(Kind::Thread, 2));
    return flat & Term::constant(31, 32);
  }
  default: return IrTerms::translate(instruction);
  }
}

Term Summaries::unknown(const Value& value) {
  if (!value.getType()->isPointerTy())
    return variable(Kind::Opaque, 0, value.getType()->getIntegerBitWidth(), {});
  if (llvm::isa<llvm::ConstantPointerNull>(value)) return Term::constant(0, 64);
  if (llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(value) || primitiveOf(value) == Primitive::Parameter)
    return Term::constant(++objects_ << kObjectShift, 64);
  if (const auto* expression = dyn_cast<llvm::ConstantExpr>(&value);
      expression && expression->getOperand(0)->getType()->isPointerTy()) {
    const auto* address = dyn_cast<llvm::GEPOperator>(expression);
    if (const Term offset = address ? ofAddress(*address) : Term::constant(0, 64))
      return of(expression->getOperand(0)) + offset;
  }
  return variable(Kind::Opaque, 0, 64, {});
}

} // namespace cudalint
