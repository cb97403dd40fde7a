#pragma once

#include "model/device/Dim3.h"
#include "model/device/Primitive.h"

#include <llvm/IR/IRBuilder.h>

namespace cudalint {

inline constexpr unsigned kSharedAddressSpace = 3;

/// Of a value that is one of the kernel's arguments.
std::optional<unsigned> slotOf(const llvm::Value& value);

/// From `__cluster_dims__`.
std::optional<Dim3> statedClusterOf(const llvm::Function& kernel);

/// The scope that the dotted name of an instruction or an intrinsic gives; the device if it gives none.
MemoryScope scopeAmong(llvm::StringRef modifiers);

/// What an atomic or a fence orders, and for whom.
struct MemoryOrder {
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::Monotonic;
  MemoryScope scope = MemoryScope::Device;
};

/// Emits the vocabulary of Primitive.h before an instruction, at its source position.
class PrimitiveBuilder : public llvm::IRBuilder<> {
public:
  explicit PrimitiveBuilder(llvm::Instruction* before) : llvm::IRBuilder<>(before) {}

  llvm::CallInst* call(Primitive primitive, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::CallInst* call(Primitive primitive, llvm::ArrayRef<llvm::Value*> arguments = {}) {
    return call(primitive, getVoidTy(), arguments);
  }

  /// A special register by its PTX name (`tid.x`, `lanemask_lt`); null if it is not modelled.
  llvm::Value* specialRegister(llvm::StringRef name);
  llvm::Value* lane();
  /// The thread's number in its block.
  llvm::Value* flatThread();
  llvm::Value* lanesPresent() { return getInt64(kLanesPresent); }
  llvm::Value* approximate(llvm::StringRef operation, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> inputs);

  /// `threads` is null for the whole block. Yields how many threads voted true.
  llvm::Value* barrier(llvm::Value* id, llvm::Value* threads, bool waits, bool isAligned,
                       llvm::Value* vote = nullptr);
  /// `name` is that of the instruction or intrinsic, which arrives or waits.
  void clusterBarrier(llvm::StringRef name);
  /// `kind` is popc, and or or.
  llvm::Value* votingBarrier(llvm::StringRef kind, llvm::Value* id, llvm::Value* threads, bool isAligned,
                             llvm::Value* vote);
  /// `mode` is idx, up, down or bfly. Yields the value and whether its source lane was in range.
  std::pair<llvm::Value*, llvm::Value*> shuffle(llvm::StringRef mode, llvm::Value* mask, llvm::Value* value,
                                                llvm::Value* source, llvm::Value* clamp);
  /// `kind` is ballot, any, all or uni.
  llvm::Value* vote(llvm::StringRef kind, llvm::Value* mask, llvm::Value* predicate);
  /// `operation` is as in PTX's atom, with umin and umax for the unsigned ones. Null if it is unknown.
  llvm::Value* atomic(llvm::StringRef operation, llvm::Value* pointer, llvm::ArrayRef<llvm::Value*> values,
                      MemoryOrder order);
  void fence(MemoryOrder order);
  llvm::SyncScope::ID syncScopeOf(MemoryScope scope);
  llvm::Value* reduce(llvm::StringRef operation, llvm::Value* mask, llvm::Value* value);

  /// Runs `body` only where `condition` holds. Yields its results there, and `otherwise` elsewhere.
  llvm::SmallVector<llvm::Value*> when(llvm::Value* condition, llvm::ArrayRef<llvm::Value*> otherwise,
                                       llvm::function_ref<llvm::SmallVector<llvm::Value*>()> body);

  /// Runs `body` for each index below `count`, which is not zero.
  void repeat(llvm::Value* count, llvm::function_ref<void(llvm::Value*)> body);

  /// The same bits in another scalar type, cut or zero-extended.
  llvm::Value* reinterpret(llvm::Value* value, llvm::Type* type);
  /// A type that is loaded or stored in one piece of that size.
  llvm::Type* chunkType(unsigned bytes);
  void tag(llvm::Value* instruction, llvm::StringRef name);

private:
  llvm::Value* clusterRegister(llvm::StringRef family, llvm::StringRef axis);
  /// `index` and `size` are families of special registers.
  llvm::Value* flatIndex(llvm::StringRef index, llvm::StringRef size);
};

} // namespace cudalint
