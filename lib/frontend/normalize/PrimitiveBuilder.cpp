#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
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
  return llvm::is_contained(
      {Primitive::Parameter, Primitive::Special, Primitive::Approximate, Primitive::Unknown}, primitive);
}

} // namespace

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

Value* PrimitiveBuilder::specialRegister(llvm::StringRef name) {
  const auto [family, axis] = name.split('.');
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
  if (name == "warpid") {
    Value* row =
        CreateAdd(CreateMul(specialRegister("tid.z"), specialRegister("ntid.y")), specialRegister("tid.y"));
    return CreateLShr(CreateAdd(CreateMul(row, specialRegister("ntid.x")), specialRegister("tid.x")), 5);
  }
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

Value* PrimitiveBuilder::atomic(llvm::StringRef operation, Value* pointer, llvm::ArrayRef<Value*> values,
                                bool ordersMemory) {
  constexpr auto kOrdering = llvm::AtomicOrdering::Monotonic;
  if (operation == "cas" && values.size() == 2) {
    Value* exchange = CreateAtomicCmpXchg(pointer, values[0], values[1], {}, kOrdering, kOrdering);
    if (ordersMemory) tag(exchange, kOrdersMemoryTag);
    return CreateExtractValue(exchange, 0);
  }
  if (values.size() != 1) return nullptr;
  const AtomicRMWInst::BinOp kind = atomicOperationNamed(operation, values[0]->getType()->isFPOrFPVectorTy());
  if (kind == AtomicRMWInst::BAD_BINOP) return nullptr;
  Value* update = CreateAtomicRMW(kind, pointer, values[0], {}, kOrdering);
  if (ordersMemory) tag(update, kOrdersMemoryTag);
  return update;
}

Value* PrimitiveBuilder::reduce(llvm::StringRef operation, Value* mask, Value* value) {
  return call(Primitive::Reduce, getInt32Ty(),
              {mask, value, getInt32(atomicOperationNamed(operation, false))});
}

// The object's high word holds the expected count and its low word all arrivals so far; their quotient is
// the phase.
Value* PrimitiveBuilder::memoryBarrier(llvm::StringRef operation, Value* pointer, Value* argument) {
  const auto phaseOf = [&](Value* state) {
    return CreateUDiv(CreateAnd(state, 0xffffffff), CreateLShr(state, 32));
  };
  Value* wide = argument ? reinterpret(argument, getInt64Ty()) : getInt64(1);
  if (operation.contains("_tx") || operation.contains(".tx") || operation.contains("drop")) return nullptr;
  if (operation.starts_with("inval")) return wide;
  if (operation.starts_with("init")) return atomic("exch", pointer, CreateShl(wide, 32), true);
  if (operation.starts_with("arrive")) return phaseOf(atomic("add", pointer, wide, true));
  if (!operation.contains("wait")) return nullptr;
  llvm::LoadInst* state = CreateAlignedLoad(getInt64Ty(), pointer, llvm::Align(8));
  state->setAtomic(llvm::AtomicOrdering::Acquire);
  tag(state, kOrdersMemoryTag);
  if (operation.contains("parity")) return CreateICmpNE(CreateAnd(phaseOf(state), 1), wide);
  return CreateICmpUGT(phaseOf(state), wide);
}

void PrimitiveBuilder::asyncCopy(Value* to, Value* from, unsigned bytes, Value* sourceBytes) {
  llvm::Type* type = chunkType(bytes);
  Value* reads = sourceBytes ? CreateIsNotNull(sourceBytes) : getTrue();
  const bool isAllOrNothing =
      !sourceBytes ||
      llvm::computeKnownBits(sourceBytes, GetInsertBlock()->getDataLayout()).countMinTrailingZeros() >=
          llvm::Log2_32(bytes);
  const auto loaded = when(reads, llvm::Constant::getNullValue(type), [&]() -> llvm::SmallVector<Value*> {
    if (isAllOrNothing) return {CreateAlignedLoad(type, from, llvm::Align(bytes))};
    // No load has a width that varies, so the two ends stand for the bytes between them.
    Value* last = CreatePtrAdd(from, CreateZExt(CreateSub(sourceBytes, getInt32(1)), getInt64Ty()));
    const llvm::SmallVector<Value*> ends{CreateLoad(getInt8Ty(), from), CreateLoad(getInt8Ty(), last)};
    for (Value* end : ends)
      tag(end, kBulkTag);
    return {call(Primitive::Unknown, type, ends)};
  });
  CreateAlignedStore(loaded[0], to, llvm::Align(bytes));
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
