#include "analysis/facts/Dependences.h"

#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

constexpr unsigned kAllAxes = 7;
/// Each pass carries a dependence round one more loop.
constexpr unsigned kMostPasses = 10;

bool clamps(const llvm::Instruction& instruction) {
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return !llvm::is_contained({llvm::Intrinsic::smax, llvm::Intrinsic::umax, llvm::Intrinsic::abs},
                               intrinsic->getIntrinsicID());
  if (instruction.getType()->isIntegerTy(1)) return false;
  if (instruction.getOpcode() != llvm::Instruction::And)
    return instruction.getOpcode() == llvm::Instruction::URem ||
           instruction.getOpcode() == llvm::Instruction::SRem;
  // `i & ~31` rounds down, and still grows.
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return !mask || !mask->isNegative();
}

/// `i > 0` keeps an index off the start of the data, not off its end.
bool isLowerBound(const llvm::ICmpInst& comparison, const Dependence& operands) {
  const auto* limit = llvm::dyn_cast<llvm::ConstantInt>(comparison.getOperand(1));
  return comparison.isRelational() && limit && limit->getValue().sle(1) && operands.all.slots().empty();
}

unsigned boundedAxesOf(const Dependence& condition) {
  return condition.growth.blockAxes() | condition.growth.threadAxes();
}

const llvm::AllocaInst* localArrayOf(const llvm::Value* address) {
  return llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
}

/// The compiler reads such a table itself, if it knows the index.
bool isTableOfConstants(const llvm::Value* object) {
  const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(object);
  return table && table->isConstant() && table->hasDefinitiveInitializer();
}

} // namespace

Origins Origins::withoutAxes(unsigned axes) const {
  const std::bitset<kBits> pattern(axes | axes << static_cast<unsigned>(SpecialRegister::BlockIdx) |
                                   axes << kGlobalIndex);
  return Origins(bits_ & ~pattern);
}

Dependence& Dependence::operator|=(const Dependence& other) {
  all |= other.all;
  growth |= other.growth;
  loopBounds |= other.loopBounds;
  return *this;
}

Dependences::Dependences(const Structure& structure) : structure_(structure) {
  llvm::SmallVector<const llvm::Value*> objects;
  for (const llvm::Instruction& instruction : llvm::instructions(structure.function()))
    if (const llvm::Value* address = addressOf(instruction);
        address && !llvm::isa<llvm::LoadInst>(instruction))
      llvm::getUnderlyingObjects(address, objects, nullptr, 0);
  written_.insert_range(objects);

  bool hasChanged = true;
  for (unsigned pass = 0; hasChanged && pass < kMostPasses; ++pass) {
    hasChanged = false;
    for (const llvm::BasicBlock* block : structure.blocks())
      hasChanged |= update(*block);
  }
}

bool Dependences::update(const llvm::BasicBlock& block) {
  BlockControl control;
  for (const Structure::Control& edge : structure_.controlsOf(&block)) {
    const Dependence condition = of(edge.branch->getCondition());
    const BlockControl outer = controls_.lookup(edge.branch->getParent());
    control.conditions |= condition;
    control.conditions |= outer.conditions;
    control.local |= outer.local;
    if (condition.all.blockAxes() == 0) control.local |= condition.all | condition.loopBounds;
  }
  bool hasChanged = std::exchange(controls_[&block], control) != control;
  for (const llvm::Instruction& instruction : block) {
    const Dependence dependence = compute(instruction);
    hasChanged |= std::exchange(values_[&instruction], dependence) != dependence;
  }
  return hasChanged;
}

Dependence Dependences::ofLoaded(const llvm::Instruction& access) const {
  const Origins place = of(addressOf(access)).all.withoutSlots();
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  if (!load || !load->isSimple() || place.threadAxes() != 0) return {place | Origins::threadData()};
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, 0);
  if (llvm::all_of(objects, isTableOfConstants) && of(addressOf(access)).isCompileTimeConstant()) return {};
  const bool mayChange = llvm::any_of(objects, [&](const llvm::Value* object) {
    return written_.contains(object) || spaceOf(*object) == MemorySpace::Shared;
  });
  return {place | (mayChange ? Origins::threadData() : Origins::data())};
}

Dependence Dependences::ofPhi(const llvm::PHINode& phi) const {
  Dependence result;
  for (const llvm::Value* incoming : phi.incoming_values())
    result |= of(incoming);
  if (!structure_.loops().isLoopHeader(phi.getParent())) {
    Dependence choice;
    for (const llvm::BranchInst* branch : structure_.choosersOf(phi.getParent()))
      choice |= of(branch->getCondition());
    result.all |= choice.all;
    result.loopBounds |= choice.loopBounds;
    if (phi.getType()->isIntegerTy(1))
      result.growth |= choice.growth;
    else
      result.growth = result.growth.withoutAxes(boundedAxesOf(choice));
    return result;
  }

  llvm::SmallVector<llvm::BasicBlock*> exiting;
  structure_.loops().getLoopFor(phi.getParent())->getExitingBlocks(exiting);
  Origins bounds;
  for (const llvm::BasicBlock* block : exiting) {
    const llvm::BranchInst* branch = conditionalBranchOf(*block);
    const Dependence exit = branch ? of(branch->getCondition()) : Dependence{};
    if (exit.isCompileTimeConstant()) return result;
    bounds |= exit.all | exit.loopBounds;
  }
  result.loopBounds |= bounds;
  return result;
}

Dependence Dependences::ofPrimitive(Primitive primitive, const llvm::Instruction& call,
                                    Dependence operands) const {
  const Origins lane = Origins::special(SpecialRegister::ThreadIdx, 0);
  switch (primitive) {
  case Primitive::Parameter: return {Origins::slot(selectorOf(call)), Origins::slot(selectorOf(call))};
  case Primitive::Special: {
    const auto which = static_cast<SpecialRegister>(selectorOf(call));
    if (which >= SpecialRegister::ClusterDim && which < SpecialRegister::Lane) return {};
    return which == SpecialRegister::Lane
               ? Dependence{lane}
               : Dependence{Origins::special(which, 0), Origins::special(which, 0)};
  }
  case Primitive::Approximate:
  case Primitive::Unknown: {
    const bool isUniform = primitive == Primitive::Approximate && operands.all.threadAxes() == 0;
    return {operands.all.withoutSlots() | (isUniform ? Origins::data() : Origins::threadData())};
  }
  // A wait ends when the barrier says so, and tells nothing else.
  case Primitive::MBarrierWait: return {};
  case Primitive::MapShared: return {operands.all, of(call.getOperand(0)).growth, operands.loopBounds};
  case Primitive::Shuffle: return {operands.all | lane, of(call.getOperand(1)).growth, operands.loopBounds};
  // A vote passes on the bound that its condition sets.
  default: return {operands.all | lane, operands.growth.withoutSlots(), operands.loopBounds};
  }
}

Dependence Dependences::compute(const llvm::Instruction& instruction) {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return ofPhi(*phi);
  Dependence result;
  for (const llvm::Value* operand : instruction.operands())
    result |= of(operand);
  if (const std::optional<Primitive> primitive = primitiveOf(instruction)) {
    if (primitive == Primitive::Clobber)
      if (const llvm::AllocaInst* array = localArrayOf(instruction.getOperand(0)))
        stored_[array].all |= Origins::threadData();
    return ofPrimitive(*primitive, instruction, result);
  }

  if (const llvm::Value* address = addressOf(instruction)) {
    const llvm::AllocaInst* array = localArrayOf(address);
    if (!array) return ofLoaded(instruction);
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      stored_[array] |= of(store->getValueOperand());
    result.growth = {};
    return result |= stored_.lookup(array);
  }
  if (const auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
      choice && !choice->getType()->isIntegerTy(1)) {
    const Origins growth = of(choice->getTrueValue()).growth | of(choice->getFalseValue()).growth;
    result.growth = growth.withoutAxes(boundedAxesOf(of(choice->getCondition())));
  } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
    result.growth = isLowerBound(*comparison, result) ? Origins() : result.growth.withoutSlots();
  } else if (clamps(instruction)) {
    result.growth = result.growth.withoutAxes(kAllAxes);
  } else if (instruction.getOpcode() == llvm::Instruction::Add && result.growth.slots().empty()) {
    for (unsigned axis = 0; axis < kAxes; ++axis)
      if ((result.growth.blockAxes() & result.growth.threadAxes() & 1U << axis) != 0)
        result.growth |= Origins::globalIndex(axis);
  }
  return result;
}

} // namespace cudalint
