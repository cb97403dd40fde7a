#include "frontend/normalize/AsyncBuilder.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

namespace cudalint {

using llvm::Value;

void AsyncBuilder::putInFlight(llvm::Instruction* access, AsyncQueue queue) {
  access->setMetadata(kAsyncTag,
                      llvm::MDNode::get(builder_.getContext(), llvm::ValueAsMetadata::get(selector(queue))));
  if (llvm::isa<llvm::LoadInst>(access)) builder_.call(Primitive::Keep, access);
}

// As an ordinary access, so that a use that races with the initialisation, or a wrong index, shows as such.
void AsyncBuilder::touch(Value* barrier, bool writes) {
  constexpr llvm::Align kAlignment = llvm::Align::Constant<8>();
  Value* access =
      writes ? static_cast<Value*>(builder_.CreateAlignedStore(builder_.getInt64(0), barrier, kAlignment))
             : builder_.CreateAlignedLoad(builder_.getInt64Ty(), barrier, kAlignment);
  builder_.tag(access, kOperandTag);
  if (!writes) builder_.call(Primitive::Keep, access);
}

Value* AsyncBuilder::mbarrier(llvm::StringRef operation, Value* barrier, Value* argument) {
  Value* none = builder_.getInt64(0);
  Value* one = builder_.getInt64(1);
  Value* given = argument ? builder_.reinterpret(argument, builder_.getInt64Ty()) : one;
  const auto arrive = [&](Value* arrivals, Value* bytes) {
    return builder_.call(Primitive::MBarrierArrive, builder_.getInt64Ty(),
                         {barrier, arrivals, bytes, builder_.getInt1(operation.contains("drop"))});
  };
  if (operation.starts_with("inval")) return none;
  touch(barrier, operation.starts_with("init"));
  if (operation.starts_with("init")) {
    builder_.call(Primitive::MBarrierInit, {barrier, given});
    return none;
  }
  if (operation.starts_with("arrive"))
    return operation.contains("expect") ? arrive(one, given) : arrive(given, none);
  if (operation.starts_with("expect")) return arrive(none, given);
  if (operation.starts_with("complete")) return arrive(none, builder_.CreateNeg(given));
  if (!operation.contains("wait")) return nullptr;
  return builder_.call(Primitive::MBarrierWait, builder_.getInt1Ty(),
                       {barrier, given, builder_.getInt1(operation.contains("parity"))});
}

void AsyncBuilder::track(Value* barrier, Completion completion, Value* bytes) {
  touch(barrier, false);
  builder_.call(Primitive::MBarrierTrack,
                {barrier, bytes ? bytes : builder_.getInt64(0), selector(completion)});
}

void AsyncBuilder::copy(Value* to, Value* from, unsigned bytes, Value* sourceBytes) {
  llvm::Type* type = builder_.chunkType(bytes);
  Value* reads = sourceBytes ? builder_.CreateIsNotNull(sourceBytes) : builder_.getTrue();
  const bool isAllOrNothing =
      !sourceBytes || llvm::computeKnownBits(sourceBytes, builder_.GetInsertBlock()->getDataLayout())
                              .countMinTrailingZeros() >= llvm::Log2_32(bytes);
  const auto loaded =
      builder_.when(reads, llvm::Constant::getNullValue(type), [&]() -> llvm::SmallVector<Value*> {
        if (isAllOrNothing) return {builder_.CreateAlignedLoad(type, from, llvm::Align(bytes))};
        // No load has a width that varies, so the two ends stand for the bytes between them.
        Value* last = builder_.CreatePtrAdd(
            from, builder_.CreateZExt(builder_.CreateSub(sourceBytes, builder_.getInt32(1)),
                                      builder_.getInt64Ty()));
        const llvm::SmallVector<Value*> ends{builder_.CreateLoad(builder_.getInt8Ty(), from),
                                             builder_.CreateLoad(builder_.getInt8Ty(), last)};
        for (Value* end : ends)
          builder_.tag(end, kBulkTag);
        return {builder_.call(Primitive::Unknown, type, ends)};
      });
  putInFlight(builder_.CreateAlignedStore(loaded[0], to, llvm::Align(bytes)), AsyncQueue::Copy);
}

bool AsyncBuilder::group(llvm::StringRef operation, Value* pending) {
  using enum AsyncQueue;
  llvm::SmallVector<AsyncQueue, 2> queues{operation.contains("aligned") ? Matrix : Copy};
  if (operation.consume_front("bulk.")) queues = {BulkRead, BulkWrite};
  if (operation.ends_with("read")) queues = {BulkRead};
  const bool waits = operation.starts_with("wait");
  const bool commits = operation.starts_with("commit") || (waits && operation.contains("all"));
  if (!waits && !commits) return false;
  for (const AsyncQueue queue : queues) {
    if (commits) builder_.call(Primitive::CommitGroup, selector(queue));
    if (waits)
      builder_.call(Primitive::WaitGroup, {pending ? pending : builder_.getInt32(0), selector(queue)});
  }
  return true;
}

Value* AsyncBuilder::boxOf(Value* tensorMap) {
  Value* word = builder_.CreateLoad(builder_.getInt64Ty(), tensorMap);
  builder_.tag(word, kOperandTag);
  return word;
}

void AsyncBuilder::bulkRead(Value* from, Value* bytes, AsyncQueue queue) {
  builder_.call(Primitive::Span, bytes);
  llvm::Instruction* access =
      builder_.CreateAlignedLoad(builder_.chunkType(kBulkAlignment), from, llvm::Align(kBulkAlignment));
  builder_.tag(access, kBulkTag);
  putInFlight(access, queue);
}

void AsyncBuilder::bulkWrite(Value* to, Value* bytes, AsyncQueue queue) {
  Value* data = builder_.call(Primitive::Unknown, builder_.chunkType(kBulkAlignment), {});
  builder_.call(Primitive::Span, bytes);
  llvm::Instruction* access = builder_.CreateAlignedStore(data, to, llvm::Align(kBulkAlignment));
  builder_.tag(access, kBulkTag);
  putInFlight(access, queue);
}

Value* AsyncBuilder::mapShared(Value* pointer, Value* rank) {
  return builder_.call(Primitive::MapShared, builder_.getPtrTy(kSharedAddressSpace), {pointer, rank});
}

void AsyncBuilder::bulkWriteAndTrack(Value* to, Value* bytes, Value* barrier, Value* mask) {
  if (!mask) {
    bulkWrite(to, bytes, AsyncQueue::BulkToBarrier);
    return track(barrier, Completion::Bytes, bytes);
  }
  builder_.repeat(builder_.specialRegister("cluster_nctarank"), [&](Value* rank) {
    builder_.when(builder_.CreateTrunc(builder_.CreateLShr(mask, rank), builder_.getInt1Ty()), {}, [&] {
      bulkWriteAndTrack(mapShared(to, rank), bytes, mapShared(barrier, rank), nullptr);
      return llvm::SmallVector<Value*>();
    });
  });
}

} // namespace cudalint
