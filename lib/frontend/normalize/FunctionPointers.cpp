// Functions get numbers, since the solver can steer a run by an integer and not by an address.
#include "frontend/normalize/FunctionPointers.h"

#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/UniqueVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Value;

constexpr size_t kMostCallees = 16;

using Callees = llvm::SmallSetVector<llvm::Function*, 4>;
using Tests = llvm::SmallVector<std::pair<llvm::ICmpInst*, llvm::Function*>>;

/// Of whether the pointer is a certain function.
Tests testsOf(Value& pointer) {
  Tests tests;
  for (llvm::User* user : pointer.users())
    if (auto* test = dyn_cast<llvm::ICmpInst>(user); test && test->isEquality())
      for (Value* side : test->operands())
        if (auto* function = dyn_cast<llvm::Function>(side)) tests.emplace_back(test, function);
  return tests;
}

/// Whether the call is dead if the pointer is none of the functions that it is tested against.
bool isGuardedBy(const Tests& tests, llvm::CallInst& call) {
  llvm::ValueToValueMapTy copies;
  llvm::Function* trial = llvm::CloneFunction(call.getFunction(), copies);
  const llvm::WeakVH copy(copies[&call]);
  for (llvm::ICmpInst* test : llvm::make_first_range(tests))
    copies[test]->replaceAllUsesWith(llvm::ConstantInt::getBool(call.getContext(), !test->isTrueWhenEqual()));
  do {
    for (llvm::BasicBlock& block : *trial)
      llvm::SimplifyInstructionsInBlock(&block);
  } while (llvm::removeUnreachableBlocks(*trial));
  const bool isDead = copy == nullptr;
  trial->eraseFromParent();
  return isDead;
}

/// None unless they are all known.
Callees calleesOf(llvm::CallInst& call) {
  Callees callees;
  llvm::SmallSetVector<Value*, 8> sources;
  sources.insert(call.getCalledOperand());
  for (size_t next = 0; next < sources.size(); ++next) {
    Value* source = sources[next];
    if (auto* function = dyn_cast<llvm::Function>(source))
      callees.insert(function);
    else if (auto* phi = dyn_cast<llvm::PHINode>(source))
      sources.insert_range(phi->incoming_values());
    else if (auto* choice = dyn_cast<llvm::SelectInst>(source))
      sources.insert_range(llvm::drop_begin(choice->operands()));
    else if (const Tests tests = slotOf(*source) ? testsOf(*source) : Tests();
             !tests.empty() && isGuardedBy(tests, call))
      callees.insert_range(llvm::make_second_range(tests));
    else if (!llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(source))
      return {};
  }
  const auto fits = [&](llvm::Function* callee) { return llvm::isLegalToPromote(call, callee); };
  return callees.size() <= kMostCallees && llvm::all_of(callees, fits) ? callees : Callees();
}

class Numbering {
public:
  explicit Numbering(std::vector<Slot>& slots) : slots_(slots) {}

  /// Of a pointer whose callees are known. Zero stands for no function.
  Value* numberOf(Value* pointer) {
    llvm::Type* type = llvm::Type::getInt32Ty(pointer->getContext());
    if (auto* function = dyn_cast<llvm::Function>(pointer))
      return llvm::ConstantInt::get(type, functions_.insert(function));
    auto* instruction = dyn_cast<llvm::Instruction>(pointer);
    if (!instruction) return llvm::ConstantInt::get(type, 0);
    if (Value* known = numbers_.lookup(pointer)) return known;
    PrimitiveBuilder builder(instruction);
    if (auto* phi = dyn_cast<llvm::PHINode>(pointer)) {
      llvm::PHINode* number = builder.CreatePHI(type, phi->getNumIncomingValues());
      numbers_[pointer] = number;
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        number->addIncoming(numberOf(value), block);
      return number;
    }
    auto* choice = dyn_cast<llvm::SelectInst>(pointer);
    Value* number = choice ? builder.CreateSelect(choice->getCondition(), numberOf(choice->getTrueValue()),
                                                  numberOf(choice->getFalseValue()))
                           : numberParameter(*instruction);
    return numbers_[pointer] = number;
  }

private:
  /// The number is a slot of its own. No argument starts at its offset, so the host says nothing of it.
  Value* numberParameter(llvm::Instruction& parameter) {
    const Slot pointer = slots_[*slotOf(parameter)];
    PrimitiveBuilder builder(&parameter);
    Value* number = builder.call(Primitive::Parameter, builder.getInt32Ty(), builder.getInt32(slots_.size()));
    slots_.push_back({.parameter = pointer.parameter, .offset = pointer.offset + 4, .name = pointer.name});
    for (const auto& [test, function] : testsOf(parameter))
      test->replaceAllUsesWith(
          PrimitiveBuilder(test).CreateICmp(test->getPredicate(), number, numberOf(function)));
    return number;
  }

  std::vector<Slot>& slots_;
  llvm::UniqueVector<llvm::Function*> functions_;
  llvm::DenseMap<Value*, Value*> numbers_;
};

} // namespace

bool resolveFunctionPointers(LoweredKernel& kernel) {
  std::vector<std::pair<llvm::CallInst*, Callees>> calls;
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.function))
    if (auto* call = dyn_cast<llvm::CallInst>(&instruction); call && call->isIndirectCall())
      if (Callees callees = calleesOf(*call); !callees.empty()) calls.emplace_back(call, std::move(callees));
  Numbering numbering(kernel.slots);
  for (const auto& [call, callees] : calls) {
    Value* number = numbering.numberOf(call->getCalledOperand());
    for (llvm::Function* callee : llvm::drop_end(callees)) {
      Value* isIt = PrimitiveBuilder(call).CreateICmpEQ(number, numbering.numberOf(callee));
      llvm::CallBase& direct = llvm::promoteCallWithIfThenElse(*call, callee);
      llvm::cast<llvm::BranchInst>(direct.getParent()->getSinglePredecessor()->getTerminator())
          ->setCondition(isIt);
    }
    llvm::promoteCall(*call, callees.back());
  }
  return !calls.empty();
}

} // namespace cudalint
