#include "frontend/normalize/Normalizer.h"

#include "frontend/normalize/Calls.h"
#include "frontend/normalize/FunctionPointers.h"
#include "frontend/normalize/Memory.h"
#include "frontend/normalize/PrimitiveBuilder.h"
#include "frontend/normalize/Tidying.h"
#include "frontend/normalize/UniformLoads.h"
#include "frontend/normalize/VirtualCalls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cudalint {
namespace {

/// Inlining can turn a call through a pointer into a direct one, which needs another round.
constexpr unsigned kInliningRounds = 6;
/// No promotion of variables takes a kernel from this length to the limit, and trying would take seconds.
constexpr uint64_t kHopelessLength = uint64_t{100} * Normalizer::kMostInstructions;

unsigned maxThreadsOf(const llvm::Function& kernel) {
  unsigned threads = 0;
  const llvm::StringRef bounds = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  return bounds.split(',').first.getAsInteger(10, threads) ? 0 : threads;
}

void assumeBlock(llvm::Function& kernel, const Dim3& block) {
  kernel.addFnAttr("nvvm.maxntid", std::to_string(block.count()));
  PrimitiveBuilder builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    llvm::Value* size = builder.specialRegister(std::string("ntid.") + axisName(axis));
    builder.call(Primitive::Assume, builder.CreateICmpEQ(size, builder.getInt32(block[axis])));
  }
}

} // namespace

class Normalizer::Implementation {
public:
  explicit Implementation(std::function<bool(llvm::StringRef)> isUserFile)
      : isUserFile_(std::move(isUserFile)) {
    builder_.registerFunctionAnalyses(analyses_);
    builder_.registerModuleAnalyses(moduleAnalyses_);
    analyses_.registerPass([&] { return llvm::ModuleAnalysisManagerFunctionProxy(moduleAnalyses_); });
    llvm::cantFail(builder_.parsePassPipeline(promote_, "sroa<preserve-cfg>"));
    llvm::cantFail(builder_.parsePassPipeline(prune_, "dce"));
    llvm::cantFail(builder_.parsePassPipeline(fold_, "sccp,instsimplify"));
    llvm::cantFail(
        builder_.parsePassPipeline(shapeLoops_, "adce,lower-switch,fix-irreducible,loop-simplify"));
    llvm::cantFail(builder_.parsePassPipeline(closeLoops_, "lcssa"));
  }

  llvm::Expected<LoweredKernel> normalize(llvm::Function& kernel) {
    LoweredKernel lowered{.function = &kernel,
                          .slots = splitParameters(kernel),
                          .maxThreads = maxThreadsOf(kernel),
                          .cluster = statedClusterOf(kernel)};
    if (unfoldedLengthOf(kernel) > kHopelessLength || !flatten(kernel) ||
        (resolveFunctionPointers(lowered) && progress_.erase(&kernel) && !flatten(kernel)))
      return llvm::createStringError("it is longer than %u instructions once inlined", kMostInstructions);
    keepUnusedLoads(kernel);
    fold(kernel);
    translateCalls(kernel, lowered.gaps);
    llvm::copy_if(lowered.gaps, std::back_inserter(lowered.blindSpots), std::mem_fn(&Gap::hindersOnlyProofs));
    std::erase_if(lowered.gaps, std::mem_fn(&Gap::hindersOnlyProofs));
    turnAssertionsIntoAssumptions(kernel);
    tidyControlFlow(kernel);
    // An address that only an asm statement took has kept its variable in memory.
    run(prune_, kernel);
    promote(kernel);
    fold(kernel);
    expandMemoryIntrinsics(kernel);
    keepUserLocations(kernel, isUserFile_);
    run(shapeLoops_, kernel);
    dropUnreadMembers(kernel, lowered.slots);
    turnUniformLoadsIntoSlots(lowered);
    shareAndHoistValues(kernel);
    run(closeLoops_, kernel);
    return lowered;
  }

private:
  enum class Progress : uint8_t { Flattening, Flat, TooLong };

  void run(llvm::FunctionPassManager& passes, llvm::Function& function) {
    passes.run(function, analyses_);
    analyses_.clear();
  }

  void promote(llvm::Function& function) {
    // One run may both find that an index is constant, and drop the access that it takes out of bounds.
    if (const llvm::SmallVector<llvm::Instruction*> pins = pinStoredArrays(function); !pins.empty()) {
      run(promote_, function);
      llvm::for_each(pins, std::mem_fn(&llvm::Instruction::eraseFromParent));
    }
    keepOverrunArrays(function);
    run(promote_, function);
  }

  void fold(llvm::Function& function) {
    run(fold_, function);
    tidyControlFlow(function);
  }

  static llvm::SmallVector<llvm::CallInst*> inlinableCallsOf(llvm::Function& function) {
    llvm::SmallVector<llvm::CallInst*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration() && !isKnownByName(*callee) &&
          callee->getCallingConv() != llvm::CallingConv::PTX_Kernel)
        calls.push_back(call);
    }
    return calls;
  }

  /// With every call counted as its callee. Saturates.
  uint64_t unfoldedLengthOf(llvm::Function& function) {
    if (const auto [known, isNew] = unfoldedLengths_.try_emplace(&function); !isNew) return known->second;
    uint64_t length = function.getInstructionCount();
    for (llvm::CallInst* call : inlinableCallsOf(function))
      length = llvm::SaturatingAdd(length, unfoldedLengthOf(*call->getCalledFunction()));
    return unfoldedLengths_[&function] = length;
  }

  /// Inlines bottom-up. A call that closes a cycle stays. False if the function grows too long.
  bool flatten(llvm::Function& function) {
    if (const auto [known, isNew] = progress_.try_emplace(&function, Progress::Flattening); !isNew)
      return known->second != Progress::TooLong;
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    promote(function);
    for (unsigned round = 0; round < kInliningRounds; ++round) {
      const std::optional<unsigned> inlined = inlineCalls(function);
      if (!inlined) {
        progress_[&function] = Progress::TooLong;
        return false;
      }
      if (*inlined == 0 &&
          (function.getCallingConv() != llvm::CallingConv::PTX_Kernel || !resolveVirtualCalls(function)))
        break;
      promote(function);
      if (hasIndirectCall(function)) fold(function);
    }
    progress_[&function] = Progress::Flat;
    return true;
  }

  static bool hasIndirectCall(llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      return call && call->isIndirectCall();
    });
  }

  /// How many calls were inlined; nothing if the function would grow too long.
  std::optional<unsigned> inlineCalls(llvm::Function& function) {
    unsigned inlined = 0;
    unsigned length = function.getInstructionCount();
    const llvm::SmallVector<llvm::CallInst*> calls = inlinableCallsOf(function);
    // From the end, so that each split of a block moves few instructions.
    for (llvm::CallInst* call : llvm::reverse(calls)) {
      llvm::Function& callee = *call->getCalledFunction();
      if (!flatten(callee)) return std::nullopt;
      if (progress_[&callee] == Progress::Flattening) recursive_.insert(&callee);
      if (progress_[&callee] == Progress::Flattening || wasUnrolledOnce(callee, function)) continue;
      length += callee.getInstructionCount();
      if (length > kMostInstructions) return std::nullopt;
      llvm::InlineFunctionInfo information;
      inlined += llvm::InlineFunction(*call, information, false, nullptr, false).isSuccess() ? 1 : 0;
    }
    return inlined;
  }

  bool wasUnrolledOnce(llvm::Function& callee, llvm::Function& caller) {
    return recursive_.contains(&callee) && !unrolled_.insert({&callee, &caller}).second;
  }

  std::function<bool(llvm::StringRef)> isUserFile_;
  llvm::PassBuilder builder_;
  llvm::ModuleAnalysisManager moduleAnalyses_;
  llvm::FunctionAnalysisManager analyses_;
  llvm::FunctionPassManager promote_;
  llvm::FunctionPassManager prune_;
  llvm::FunctionPassManager fold_;
  llvm::FunctionPassManager shapeLoops_;
  llvm::FunctionPassManager closeLoops_;
  llvm::DenseMap<llvm::Function*, Progress> progress_;
  llvm::DenseMap<llvm::Function*, uint64_t> unfoldedLengths_;
  llvm::DenseSet<llvm::Function*> recursive_;
  llvm::DenseSet<std::pair<llvm::Function*, llvm::Function*>> unrolled_;
};

Normalizer::Normalizer(std::function<bool(llvm::StringRef)> isUserFile)
    : implementation_(std::make_unique<Implementation>(std::move(isUserFile))) {}

Normalizer::~Normalizer() = default;

llvm::Expected<LoweredKernel> Normalizer::normalize(llvm::Function& kernel,
                                                    const std::optional<Dim3>& block) {
  if (block) assumeBlock(kernel, *block);
  return implementation_->normalize(kernel);
}

} // namespace cudalint
