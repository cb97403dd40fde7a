#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cudalint {

using llvm::AtomicRMWInst;
using llvm::Value;

namespace {

AtomicRMWInst::BinOp atomicOperationNamed(llvm::StringRef name, bool isReal) {
  return llvm::StringSwitch<AtomicRMWInst::BinOp>(name)
      .Case("add", isReal ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
      .Case("min", isReal ? AtomicRMWInst::FMin : AtomicRMWInst::Min)
      .Case("max", isReal ? AtomicRMWInst::FMax : AtomicRMWInst::Max)
      .Case("umin", AtomicRMWInst::UMin)
      .Case("umax", AtomicRMWInst::UMax)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Case("inc", AtomicRMWInst::UIncWrap)
      .Case("dec", AtomicRMWInst::UDecWrap)
      .Case("exch", AtomicRMWInst::Xchg)
      .Default(AtomicRMWInst::BAD_BINOP);
}

bool isPure(Primitive primitive) {
  return llvm::is_contained({Primitive::Parameter, Primitive::Special, Primitive::Approximate,
                             Primitive::Unknown, Primitive::MapShared},
                            primitive);
}

} // namespace

MemoryScope scopeAmong(llvm::StringRef modifiers) {
  const auto parts = llvm::split(modifiers, '.');
  return llvm::is_contained(parts, "cta")       ? MemoryScope::Block
         : llvm::is_contained(parts, "cluster") ? MemoryScope::Cluster
                                                : MemoryScope::Device;
}

std::optional<unsigned> slotOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  if (!call || primitiveNamed(call->getCalledOperand()->getName()) != Primitive::Parameter)
    return std::nullopt;
  return llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
}

std::optional<Dim3> statedClusterOf(const llvm::Function& kernel) {
  const llvm::StringRef sizes = kernel.getFnAttribute("nvvm.cluster_dim").getValueAsString();
  Dim3 cluster{1, 1, 1};
  unsigned axis = 0;
  for (const llvm::StringRef size : llvm::split(sizes, ',')) {
    if (axis == kAxes || size.getAsInteger(10, cluster[axis])) return std::nullopt;
    ++axis;
  }
  return axis != 0 && cluster.count() != 0 ? std::optional(cluster) : std::nullopt;
}

llvm::CallInst* PrimitiveBuilder::call(Primitive primitive, llvm::Type* result,
                                       llvm::ArrayRef<Value*> arguments) {
  std::string name = functionNameOf(primitive);
  llvm::raw_string_ostream(name) << *result;
  llvm::FunctionCallee callee =
      GetInsertBlock()->getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, true));
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  if (!function->doesNotThrow()) {
    function->setDoesNotThrow();
    function->setWillReturn();
    if (isPure(primitive)) function->setDoesNotAccessMemory();
  }
  return CreateCall(callee, arguments);
}

Value* PrimitiveBuilder::lane() {
  return call(Primitive::Special, getInt32Ty(), getInt32(static_cast<unsigned>(SpecialRegister::Lane)));
}

Value* PrimitiveBuilder::flatIndex(llvm::StringRef index, llvm::StringRef size) {
  const auto read = [&](llvm::StringRef family, const char* axis) {
    return specialRegister((family + axis).str());
  };
  Value* row = CreateAdd(CreateMul(read(index, ".z"), read(size, ".y")), read(index, ".y"));
  return CreateAdd(CreateMul(row, read(size, ".x")), read(index, ".x"));
}

Value* PrimitiveBuilder::flatThread() { return flatIndex("tid", "ntid"); }

Value* PrimitiveBuilder::clusterRegister(llvm::StringRef family, llvm::StringRef axis) {
  // An intrinsic has a dot where PTX has an underscore.
  if (family == "cluster") return specialRegister(("cluster_" + axis).str());
  const auto sizeAlong = [&](unsigned index) -> Value* {
    if (const std::optional<Dim3> stated = statedClusterOf(*GetInsertBlock()->getParent()))
      return getInt32((*stated)[index]);
    return call(Primitive::Special, getInt32Ty(),
                getInt32(static_cast<unsigned>(SpecialRegister::ClusterDim) + index));
  };
  if (family == "cluster_ctarank") return flatIndex("cluster_ctaid", "cluster_nctaid");
  if (family == "cluster_nctarank") return CreateMul(CreateMul(sizeAlong(0), sizeAlong(1)), sizeAlong(2));
  if (axis != "x" && axis != "y" && axis != "z") return nullptr;
  Value* size = sizeAlong(axis[0] - 'x');
  if (family == "cluster_nctaid") return size;
  Value* ofGrid = specialRegister(((family == "nclusterid" ? "nctaid." : "ctaid.") + axis).str());
  return family == "cluster_ctaid" ? CreateURem(ofGrid, size) : CreateUDiv(ofGrid, size);
}

Value* PrimitiveBuilder::specialRegister(llvm::StringRef name) {
  const auto [family, axis] = name.split('.');
  if (family.contains("cluster")) return clusterRegister(family, axis);
  const auto first = llvm::StringSwitch<std::optional<SpecialRegister>>(family)
                         .Case("tid", SpecialRegister::ThreadIdx)
                         .Case("ctaid", SpecialRegister::BlockIdx)
                         .Case("ntid", SpecialRegister::BlockDim)
                         .Case("nctaid", SpecialRegister::GridDim)
                         .Default(std::nullopt);
  if (first && (axis == "x" || axis == "y" || axis == "z"))
    return call(Primitive::Special, getInt32Ty(), getInt32(static_cast<unsigned>(*first) + axis[0] - 'x'));
  if (name == "laneid") return lane();
  if (name == "warpsize" || name == "WARP_SZ") return getInt32(32);
  if (name == "warpid") return CreateLShr(flatThread(), 5);
  if (!name.consume_front("lanemask_") && !name.consume_front("lanemask.")) return nullptr;
  Value* own = CreateShl(getInt32(1), lane());
  Value* below = CreateSub(own, getInt32(1));
  if (name == "eq") return own;
  if (name == "lt") return below;
  if (name == "ge") return CreateNot(below);
  return name == "le" ? CreateOr(below, own) : CreateNot(CreateOr(below, own));
}

Value* PrimitiveBuilder::approximate(llvm::StringRef operation, llvm::Type* result,
                                     llvm::ArrayRef<Value*> inputs) {
  llvm::SmallVector<Value*> arguments{getInt64(llvm::xxh3_64bits(operation))};
  arguments.append(inputs.begin(), inputs.end());
  return call(Primitive::Approximate, result, arguments);
}

Value* PrimitiveBuilder::barrier(Value* id, Value* threads, bool waits, bool isAligned, Value* vote) {
  return call(
      Primitive::Barrier, getInt32Ty(),
      {id, threads ? threads : getInt32(0), getInt1(waits), vote ? vote : getFalse(), getInt1(isAligned)});
}

void PrimitiveBuilder::clusterBarrier(llvm::StringRef name) {
  if (name.contains("wait"))
    call(Primitive::ClusterWait);
  else
    call(Primitive::ClusterArrive, getInt1(!name.contains("relaxed")));
}

Value* PrimitiveBuilder::votingBarrier(llvm::StringRef kind, Value* id, Value* threads, bool isAligned,
                                       Value* vote) {
  if (kind == "and") return CreateIsNull(barrier(id, threads, true, isAligned, CreateNot(vote)));
  Value* count = barrier(id, threads, true, isAligned, vote);
  return kind == "or" ? CreateIsNotNull(count) : count;
}

std::pair<Value*, Value*> PrimitiveBuilder::shuffle(llvm::StringRef mode, Value* mask, Value* value,
                                                    Value* source, Value* clamp) {
  const auto kind = llvm::StringSwitch<ShuffleMode>(mode)
                        .Case("up", ShuffleMode::Up)
                        .Case("down", ShuffleMode::Down)
                        .Case("bfly", ShuffleMode::Butterfly)
                        .Default(ShuffleMode::Index);
  Value* result =
      call(Primitive::Shuffle, getInt32Ty(),
           {mask, reinterpret(value, getInt32Ty()), source, clamp, getInt32(static_cast<unsigned>(kind))});

  Value* segment = CreateAnd(CreateLShr(clamp, 8), 31);
  Value* edge = CreateOr(CreateAnd(lane(), segment), CreateAnd(CreateAnd(clamp, 31), CreateNot(segment)));
  Value* inRange = getTrue();
  if (kind == ShuffleMode::Up) inRange = CreateICmpSGE(CreateSub(lane(), source), edge);
  if (kind == ShuffleMode::Down) inRange = CreateICmpSLE(CreateAdd(lane(), source), edge);
  if (kind == ShuffleMode::Butterfly) inRange = CreateICmpSLE(CreateXor(lane(), source), edge);
  return {reinterpret(result, value->getType()), inRange};
}

Value* PrimitiveBuilder::vote(llvm::StringRef kind, Value* mask, Value* predicate) {
  const auto ballot = [&](Value* wanted) { return call(Primitive::Ballot, getInt32Ty(), {mask, wanted}); };
  if (kind == "ballot") return ballot(predicate);
  if (kind == "any") return CreateIsNotNull(ballot(predicate));
  Value* all = CreateIsNull(ballot(CreateNot(predicate)));
  return kind == "all" ? all : CreateOr(all, CreateIsNull(ballot(predicate)));
}

llvm::SyncScope::ID PrimitiveBuilder::syncScopeOf(MemoryScope scope) {
  return getContext().getOrInsertSyncScopeID(syncScopeNameOf(scope));
}

void PrimitiveBuilder::fence(MemoryOrder order) { CreateFence(order.ordering, syncScopeOf(order.scope)); }

Value* PrimitiveBuilder::atomic(llvm::StringRef operation, Value* pointer, llvm::ArrayRef<Value*> values,
                                MemoryOrder order) {
  if (operation == "cas" && values.size() == 2)
    return CreateExtractValue(
        CreateAtomicCmpXchg(pointer, values[0], values[1], {}, order.ordering,
                            llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order.ordering),
                            syncScopeOf(order.scope)),
        0);
  if (values.size() != 1) return nullptr;
  const AtomicRMWInst::BinOp kind = atomicOperationNamed(operation, values[0]->getType()->isFPOrFPVectorTy());
  if (kind == AtomicRMWInst::BAD_BINOP) return nullptr;
  return CreateAtomicRMW(kind, pointer, values[0], {}, order.ordering, syncScopeOf(order.scope));
}

Value* PrimitiveBuilder::reduce(llvm::StringRef operation, Value* mask, Value* value) {
  return call(Primitive::Reduce, getInt32Ty(),
              {mask, value, getInt32(atomicOperationNamed(operation, false))});
}

void PrimitiveBuilder::repeat(Value* count, llvm::function_ref<void(Value*)> body) {
  const llvm::DebugLoc position = getCurrentDebugLocation();
  llvm::Instruction* resume = &*GetInsertPoint();
  const auto [start, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, GetInsertPoint());
  SetInsertPoint(start);
  SetCurrentDebugLocation(position);
  body(index);
  SetInsertPoint(resume);
  SetCurrentDebugLocation(position);
}

llvm::SmallVector<Value*> PrimitiveBuilder::when(Value* condition, llvm::ArrayRef<Value*> otherwise,
                                                 llvm::function_ref<llvm::SmallVector<Value*>()> body) {
  if (condition == getTrue()) return body();
  const llvm::DebugLoc position = getCurrentDebugLocation();
  llvm::Instruction* resume = &*GetInsertPoint();
  llvm::BasicBlock* skipped = GetInsertBlock();
  llvm::Instruction* bodyEnd = llvm::SplitBlockAndInsertIfThen(condition, resume, false);
  SetInsertPoint(bodyEnd);
  SetCurrentDebugLocation(position);
  llvm::SmallVector<Value*> results = body();
  SetInsertPoint(resume);
  SetCurrentDebugLocation(position);
  for (auto [result, fallback] : llvm::zip(results, otherwise)) {
    llvm::PHINode* merged = CreatePHI(result->getType(), 2);
    merged->addIncoming(result, bodyEnd->getParent());
    merged->addIncoming(fallback, skipped);
    result = merged;
  }
  return results;
}

Value* PrimitiveBuilder::reinterpret(Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  const llvm::DataLayout& layout = GetInsertBlock()->getDataLayout();
  const auto integerLike = [&](llvm::Type* shape) { return getIntNTy(layout.getTypeSizeInBits(shape)); };
  Value* bits = CreateBitOrPointerCast(value, integerLike(value->getType()));
  return CreateBitOrPointerCast(CreateZExtOrTrunc(bits, integerLike(type)), type);
}

llvm::Type* PrimitiveBuilder::chunkType(unsigned bytes) {
  if (bytes <= 8) return getIntNTy(bytes * 8);
  return llvm::FixedVectorType::get(getInt32Ty(), bytes / 4);
}

void PrimitiveBuilder::tag(Value* instruction, llvm::StringRef name) {
  llvm::cast<llvm::Instruction>(instruction)->setMetadata(name, llvm::MDNode::get(getContext(), {}));
}

} // namespace cudalint
