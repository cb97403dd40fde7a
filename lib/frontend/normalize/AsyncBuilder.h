#pragma once

#include "frontend/normalize/PrimitiveBuilder.h"

namespace cudalint {

/// Emits asynchronous copies, their groups and mbarriers. A copy is a load and a store at the place of its
/// issue, tagged with the queue in which they are in flight.
class AsyncBuilder {
public:
  explicit AsyncBuilder(PrimitiveBuilder& builder) : builder_(builder) {}

  /// `operation` is what follows `mbarrier.` in PTX. Null if it is not modelled.
  llvm::Value* mbarrier(llvm::StringRef operation, llvm::Value* barrier, llvm::Value* argument);
  void track(llvm::Value* barrier, Completion completion, llvm::Value* bytes = nullptr);

  /// `cp.async`. Reads only `sourceBytes`, unless that is null.
  void copy(llvm::Value* to, llvm::Value* from, unsigned bytes, llvm::Value* sourceBytes);
  /// `operation` is what follows `cp.async.` or `wgmma.` in PTX. False unless it commits or waits.
  bool group(llvm::StringRef operation, llvm::Value* pending);

  /// The bytes of a tensor map's box, as an i64 that still has kTensorMapMark.
  llvm::Value* boxOf(llvm::Value* tensorMap);
  /// One side of a bulk copy.
  void bulkRead(llvm::Value* from, llvm::Value* bytes, AsyncQueue queue);
  void bulkWrite(llvm::Value* to, llvm::Value* bytes, AsyncQueue queue);
  /// Writes the blocks of `mask`, or if that is null, the one that `to` lies in; and tells each one's
  /// barrier.
  void bulkWriteAndTrack(llvm::Value* to, llvm::Value* bytes, llvm::Value* barrier, llvm::Value* mask);
  llvm::Value* mapShared(llvm::Value* pointer, llvm::Value* rank);

  /// Marks an access as in flight, and keeps a load from the optimiser.
  void putInFlight(llvm::Instruction* access, AsyncQueue queue);

private:
  static constexpr unsigned kBulkAlignment = 16;

  void touch(llvm::Value* barrier, bool writes);
  llvm::Value* selector(auto value) { return builder_.getInt32(static_cast<unsigned>(value)); }

  PrimitiveBuilder& builder_;
};

} // namespace cudalint
