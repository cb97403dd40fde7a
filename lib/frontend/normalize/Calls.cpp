#include "frontend/normalize/Calls.h"

#include "frontend/normalize/AsyncBuilder.h"
#include "frontend/normalize/InlinePtx.h"
#include "frontend/normalize/LibraryMath.h"
#include "frontend/normalize/MatrixBuilder.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;

/// `a::b::f` for a mangled name.
std::string qualifiedNameOf(const llvm::Function& function) {
  std::string mangled = function.getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str())) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr),
                                                         std::free);
  return name ? name.get() : mangled;
}

bool isGridBarrier(const llvm::Function& function) {
  return function.getName().contains("cooperative_groups") &&
         function.getName().contains("10grid_group4sync");
}

/// A block's `sync()` is documented as `__syncthreads()`, whichever barrier the toolkit writes for it.
bool isGroupSync(const llvm::CallInst& barrier) {
  for (const llvm::DILocation* place = barrier.getDebugLoc(); place != nullptr; place = place->getInlinedAt())
    if (place->getFilename().contains("/cooperative_groups/details/")) return true;
  return false;
}

bool isMatrixFunction(const llvm::Function& function) {
  return function.getName().starts_with("_ZN6nvcuda4wmma");
}

bool isLocal(const Value* pointer) {
  const Value* object = llvm::getUnderlyingObject(pointer, 0);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
  return llvm::isa<llvm::AllocaInst, llvm::ConstantPointerNull>(object) || (global && global->isConstant());
}

void applyOrder(llvm::Instruction& access, MemoryOrder order, PrimitiveBuilder& builder) {
  using enum llvm::AtomicOrdering;
  if (!access.isAtomic()) return;
  llvm::setAtomicSyncScopeID(&access, builder.syncScopeOf(order.scope));
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access))
    load->setOrdering(llvm::isAcquireOrStronger(order.ordering) ? Acquire : Monotonic);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access))
    store->setOrdering(llvm::isReleaseOrStronger(order.ordering) ? Release : Monotonic);
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) update->setOrdering(order.ordering);
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) {
    exchange->setSuccessOrdering(order.ordering);
    exchange->setFailureOrdering(Monotonic);
  }
}

/// Clang makes CUDA's own atomics sequentially consistent. They are relaxed.
void relaxLegacyAtomic(llvm::Instruction& instruction) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  if ((update || exchange) && (update ? update->getOrdering() : exchange->getSuccessOrdering()) ==
                                  llvm::AtomicOrdering::SequentiallyConsistent) {
    PrimitiveBuilder builder(&instruction);
    applyOrder(instruction, {}, builder);
  }
}

class CallTranslator {
public:
  CallTranslator(llvm::CallInst& call, std::vector<Gap>& gaps) : call_(call), builder_(&call), gaps_(gaps) {}

  void run() {
    const llvm::Function* callee = call_.getCalledFunction();
    StringRef name = callee ? callee->getName() : StringRef();
    if (name.consume_front("llvm.nvvm.")) {
      if (!translateWarpIntrinsic(name) && !translateBarrierIntrinsic(name) &&
          !translateMemoryIntrinsic(name))
        translateValueIntrinsic(name);
    } else if (callee && callee->isIntrinsic()) {
      if (!translateGenericIntrinsic()) return;
    } else if (name == "__nvvm_get_smem_pointer") {
      result_ = builder_.CreatePtrToInt(argument(0), call_.getType());
    } else if (name == "__cudalint_surface_write") {
      noteBlindSpot("it writes to a surface");
    } else if (name == "__cudalint_fence") {
      if (const MemoryOrder order = orderGivenAt(0); llvm::isStrongerThanMonotonic(order.ordering))
        builder_.fence(order);
    } else if (name == "__cudalint_ordered") {
      for (llvm::User* user : call_.users())
        applyOrder(*llvm::cast<llvm::Instruction>(user), orderGivenAt(1), builder_);
      result_ = argument(0);
    } else if (name.consume_front("__nv_")) {
      result_ = exactMath(name, call_, builder_);
      if (!result_) approximate(name);
    } else {
      translateFunction(callee);
    }
    if (!call_.getType()->isVoidTy())
      call_.replaceAllUsesWith(result_ ? result_ : builder_.call(Primitive::Unknown, call_.getType(), {}));
    call_.eraseFromParent();
  }

private:
  Value* argument(unsigned index) const { return call_.getArgOperand(index); }

  /// From the order and the scope of cudalint_orders.h. One that is chosen at run time is the strongest.
  MemoryOrder orderGivenAt(unsigned index) const {
    using enum llvm::AtomicOrdering;
    const auto constantAt = [&](unsigned at, uint64_t most) {
      const auto* given = llvm::dyn_cast<llvm::ConstantInt>(argument(at));
      return given ? given->getLimitedValue(most) : most;
    };
    constexpr std::array kOrderings{Monotonic, Acquire, Acquire, Release, AcquireRelease};
    return {kOrderings[constantAt(index, kOrderings.size() - 1)],
            static_cast<MemoryScope>(constantAt(index + 1, static_cast<uint64_t>(MemoryScope::Device)))};
  }

  Value* pairOf(Value* first, Value* second) {
    return builder_.CreateInsertValue(
        builder_.CreateInsertValue(llvm::PoisonValue::get(call_.getType()), first, 0), second, 1);
  }

  void clobberPointers() {
    for (Value* each : call_.args())
      if (each->getType()->isPointerTy()) builder_.call(Primitive::Clobber, each);
  }

  void approximate(StringRef operation) {
    clobberPointers();
    if (!call_.getType()->isVoidTy())
      result_ = builder_.approximate(operation, call_.getType(), llvm::SmallVector<Value*>(call_.args()));
  }

  /// False if the call stays as it is.
  bool translateGenericIntrinsic() {
    if (call_.getIntrinsicID() == llvm::Intrinsic::assume) {
      builder_.call(Primitive::Assume, argument(0));
      return true;
    }
    if (call_.getIntrinsicID() == llvm::Intrinsic::expect) result_ = argument(0);
    if (call_.getIntrinsicID() == llvm::Intrinsic::is_constant) result_ = builder_.getFalse();
    const auto& intrinsic = llvm::cast<llvm::IntrinsicInst>(call_);
    return result_ != nullptr || (intrinsic.isAssumeLikeIntrinsic() && call_.use_empty());
  }

  bool translateWarpIntrinsic(StringRef name) {
    const bool hasMask = name.contains(".sync");
    const auto [family, rest] = name.split('.');
    StringRef kind = rest;
    kind.consume_front("sync.");
    kind = kind.split('.').first;
    const auto mask = [&](unsigned index) { return hasMask ? argument(index) : builder_.lanesPresent(); };
    const unsigned first = hasMask ? 1 : 0;
    if (family == "shfl") {
      const auto [value, inRange] =
          builder_.shuffle(kind, mask(0), argument(first), argument(first + 1), argument(first + 2));
      result_ = call_.getType()->isStructTy() ? pairOf(value, inRange) : value;
    } else if (family == "vote") {
      result_ = builder_.vote(kind, mask(0), argument(first));
    } else if (family == "match") {
      result_ = builder_.call(Primitive::Match, builder_.getInt32Ty(),
                              {mask(0), builder_.CreateZExt(argument(1), builder_.getInt64Ty())});
      if (kind != "all") return true;
      Value* agree = builder_.CreateICmpEQ(result_, builder_.vote("ballot", mask(0), builder_.getTrue()));
      result_ = pairOf(builder_.CreateSelect(agree, result_, builder_.getInt32(0)), agree);
    } else if (family == "redux" && call_.getType()->isIntegerTy()) {
      result_ = builder_.reduce(kind, mask(1), argument(0));
    } else if (family == "activemask") {
      result_ = builder_.call(Primitive::ActiveMask, builder_.getInt32Ty(), {});
    } else {
      return false;
    }
    return true;
  }

  bool translateBarrierIntrinsic(StringRef name) {
    if (name == "bar.warp.sync") {
      builder_.call(Primitive::WarpBarrier, argument(0));
    } else if (name.starts_with("membar") || name.starts_with("fence")) {
      if (!name.contains("proxy")) builder_.fence({llvm::AtomicOrdering::AcquireRelease, scopeAmong(name)});
    } else if (name.consume_front("barrier.cta.")) {
      Value* threads = name.ends_with("count") ? argument(1) : nullptr;
      const bool isAligned = name.contains("aligned") || isGroupSync(call_);
      if (name.consume_front("red."))
        result_ = builder_.votingBarrier(name.split('.').first, argument(0), threads, isAligned,
                                         argument(call_.arg_size() - 1));
      else
        builder_.barrier(argument(0), threads, name.starts_with("sync"), isAligned);
    } else if (!name.contains("pending") && name.consume_front("mbarrier.")) {
      result_ =
          AsyncBuilder(builder_).mbarrier(name, argument(0), call_.arg_size() > 1 ? argument(1) : nullptr);
      if (!result_) noteUnmodelled("mbarrier." + name.str());
      if (result_ && !call_.getType()->isVoidTy()) result_ = builder_.reinterpret(result_, call_.getType());
    } else if (name.starts_with("barrier.cluster")) {
      builder_.clusterBarrier(name);
    } else {
      return false;
    }
    return true;
  }

  bool translateMemoryIntrinsic(StringRef name) {
    AsyncBuilder async(builder_);
    if (name.consume_front("atomic.")) {
      const llvm::SmallVector<Value*> values(llvm::drop_begin(call_.args()));
      result_ = builder_.atomic(name.split('.').first, argument(0), values, {.scope = scopeAmong(name)});
    } else if (name.starts_with("ldu.") || name.starts_with("ldg.")) {
      result_ = builder_.CreateLoad(call_.getType(), argument(0));
    } else if (name.starts_with("cp.async.ca") || name.starts_with("cp.async.cg")) {
      const unsigned bytes = name.contains(".16") ? 16 : name.contains(".8") ? 8 : 4;
      async.copy(argument(0), argument(1), bytes, call_.arg_size() > 2 ? argument(2) : nullptr);
    } else if (name.starts_with("cp.async.mbarrier")) {
      async.track(argument(0), name.contains("noinc") ? Completion::Arrives : Completion::HoldsPhase);
    } else if (name.consume_front("cp.async.")) {
      if (!async.group(name, call_.arg_size() == 1 ? argument(0) : nullptr))
        noteUnmodelled("cp.async." + name.str());
    } else if (name.starts_with("mapa")) {
      result_ = builder_.CreateAddrSpaceCast(async.mapShared(argument(0), argument(1)), call_.getType());
    } else if (name.starts_with("wmma.") || name.starts_with("ldmatrix")) {
      builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
      if (name.contains("store")) clobberPointers();
      if (name.contains("load") || name.starts_with("ldmatrix"))
        noteBlindSpot("'" + name + "' is not modelled");
    } else {
      return false;
    }
    return true;
  }

  void translateValueIntrinsic(StringRef name) {
    if (name.consume_front("read.ptx.sreg.")) {
      result_ = builder_.specialRegister(name);
      if (!result_ && !name.contains("clock") && !name.contains("timer")) approximate(name);
    } else if (name.consume_front("isspacep.")) {
      // Double buffering swaps pointers, so there may be several.
      llvm::SmallVector<const Value*> objects;
      llvm::getUnderlyingObjects(argument(0), objects, nullptr, /*MaxLookup=*/0);
      const bool isShared = llvm::all_of(objects, [](const Value* object) {
        return object->getType()->getPointerAddressSpace() == kSharedAddressSpace;
      });
      const bool isStack = llvm::all_of(objects, llvm::IsaPred<llvm::AllocaInst>);
      const bool isGlobal = llvm::all_of(objects, [](const Value* object) {
        return slotOf(*object) || (llvm::isa<llvm::GlobalVariable>(object) &&
                                   object->getType()->getPointerAddressSpace() != kSharedAddressSpace);
      });
      if (!isShared && !isStack && !isGlobal)
        noteBlindSpot("it asks where a pointer points, which is not known");
      result_ = builder_.getInt1(name == "global" ? !isShared && !isStack
                                                  : (name.starts_with("shared") && isShared) ||
                                                        (name == "local" && isStack));
    } else if (name == "exit") {
      noteBlindSpot("'exit' is not modelled");
      builder_.CreateIntrinsic(llvm::Intrinsic::trap, {});
    } else {
      approximate(name);
    }
  }

  void noteUnmodelled(StringRef name) { gaps_.push_back({"'" + name.str() + "' is not modelled", true}); }

  void noteBlindSpot(const llvm::Twine& reason) {
    gaps_.push_back({.reason = reason.str(), .hindersOnlyProofs = true});
  }

  void translateFunction(const llvm::Function* callee) {
    if (callee && isGridBarrier(*callee)) {
      builder_.call(Primitive::GridBarrier);
      return;
    }
    if (callee && isMatrixFunction(*callee)) {
      if (MatrixBuilder(builder_).moveFragment(call_)) return;
      builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
      if (call_.arg_size() > 0) builder_.call(Primitive::Clobber, argument(0));
      return;
    }
    const std::string name = callee ? qualifiedNameOf(*callee) : "";
    if (name == "__assertfail" || call_.doesNotReturn()) {
      builder_.CreateIntrinsic(llvm::Intrinsic::trap, {});
      return;
    }
    if (name == "vprintf" && call_.arg_size() == 2) return keepValuesIn(*argument(1));
    if (name == "printf" || name == "malloc" || name == "free" ||
        StringRef(name).starts_with("operator new") || StringRef(name).starts_with("operator delete"))
      return;
    if (call_.doesNotAccessMemory() && call_.arg_size() > 0) return approximate(name);
    clobberPointers();
    noteUnfollowed(callee, name);
  }

  /// What is only printed is still loaded.
  void keepValuesIn(Value& buffer) {
    if (!llvm::isa<llvm::Instruction>(buffer)) return;
    for (llvm::User* user : buffer.users())
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        PrimitiveBuilder(store).call(Primitive::Keep, store->getValueOperand());
      else if (llvm::isa<llvm::GetElementPtrInst>(user))
        keepValuesIn(*user);
  }

  void noteUnfollowed(const llvm::Function* callee, StringRef name) {
    const bool isLibrary =
        llvm::any_of(std::initializer_list<StringRef>{"cuda", "curand", "tex", "surf", "__"},
                     [&](StringRef prefix) { return name.starts_with(prefix); });
    const bool reachesSharedData = llvm::any_of(
        call_.args(), [](const Value* each) { return each->getType()->isPointerTy() && !isLocal(each); });
    const bool onlyComputes = !reachesSharedData && (!call_.getType()->isVoidTy() || call_.arg_size() > 0);
    // No other file can be expected to define a template, so a header is missing, and it may hold anything.
    const bool isLostTemplate = callee != nullptr && callee->isDeclaration() && name.contains('<');
    if (isLibrary && callee->isDeclaration()) return;
    if (!callee)
      gaps_.push_back({"it calls through a function pointer", false});
    else if (callee->isDeclaration())
      gaps_.push_back({"the body of '" + name.str() + "' is not in this file", true});
    else
      gaps_.push_back({"'" + name.str() + "' is recursive", false});
    // It may still touch variables, or wait at a barrier.
    gaps_.back().hindersOnlyProofs = isLibrary || (onlyComputes && !isLostTemplate);
    if (callee && callee->isDeclaration()) gaps_.back().unseenCallee = name;
  }

  llvm::CallInst& call_;
  PrimitiveBuilder builder_;
  std::vector<Gap>& gaps_;
  Value* result_ = nullptr;
};

} // namespace

bool isKnownByName(const llvm::Function& function) {
  const StringRef name = function.getName();
  return isGridBarrier(function) || (isMatrixFunction(function) && name.contains("_sync"));
}

void translateCalls(llvm::Function& kernel, std::vector<Gap>& gaps) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    relaxLegacyAtomic(instruction);
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (call && (!callee || !primitiveNamed(callee->getName()))) calls.push_back(call);
  }
  for (llvm::CallInst* call : calls) {
    if (call->isInlineAsm())
      translateInlinePtx(*call, gaps);
    else
      CallTranslator(*call, gaps).run();
  }
}

} // namespace cudalint
