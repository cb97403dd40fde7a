// What can be read off a kernel's IR without running it.
#pragma once

#include "analysis/facts/LoopFacts.h"
#include "analysis/facts/Slices.h"
#include "model/device/LoweredKernel.h"

namespace cudalint {

/// Which other accesses one may meet without a race.
enum class Strength : uint8_t {
  Plain,
  /// Volatile, or past the L1 cache. That alone makes nothing atomic.
  Volatile,
  /// Such a load whose value is waited for or tested, as a flag's is.
  Flag,
  Atomic,
};

/// The side of an Access that only the analysis needs.
struct AccessFacts {
  const llvm::Instruction* instruction = nullptr;
  Dependence address;
  Dependence control;
  /// All that bounds how far into its array it goes, other than the grid.
  Origins limits;
  Strength strength = Strength::Plain;
  /// What it reads is how the thread learns of others: a flag, a ticket, a lock.
  bool isPolled = false;
  /// Its own memory order.
  bool acquires = false;
  bool releases = false;
  /// What the hardware needs its address to be a multiple of.
  unsigned alignment = 1;
  /// The index of the innermost loop around it that is a pipeline.
  std::optional<unsigned> pipeline;
  bool storesConstant = false;
  /// How many values a loaded index can take; zero if that is not known.
  uint64_t indexRange = 0;
  /// For a plain update through a key that each thread loads, the key.
  const llvm::Instruction* key = nullptr;
  /// Axes along which the address grows with the block, and no plain `index < bound` is sure to have held,
  /// other than those along which it is plainly unguarded.
  unsigned looselyGuardedAxes = 0;
  /// A test holds one of its indices below a length.
  bool isBounded = false;

  /// Whether a declared array is evidently meant to have an element for each value of the loaded index.
  bool spansHalfItsRange(const Array& array, unsigned bytes) const {
    return !array.buffer && !array.isDynamicShared && array.bytes && indexRange != 0 &&
           indexRange * bytes <= 2 * static_cast<uint64_t>(*array.bytes) && !address.growth.variesByThread();
  }
};

/// A test that says how long the data is, and an access whose index it may not keep below that.
struct IndexBound {
  AccessId access = 0;
  OperationId test = 0;
  const llvm::Value* index = nullptr;
  const llvm::Value* bound = nullptr;
  /// The test is the access's own `index <= bound`. Otherwise it is the `index < bound` of `sibling`, and the
  /// access has none.
  bool isInclusive = false;
  AccessId sibling = 0;
};

/// What an integer parameter is for.
enum class SlotRole : uint8_t {
  Unused,
  /// It picks a path.
  Flag,
  /// It goes into addresses that are read; and into addresses that are written.
  LoadStride,
  StoreStride,
  /// It bounds an index or a loop.
  Size,
};

/// `for (t = 0; t < items / divisor; ++t)`, where `t * divisor` is an index and nothing takes up the rest.
struct TileLoop {
  OperationId test = 0;
  const llvm::Value* items = nullptr;
  const llvm::Value* divisor = nullptr;
  /// The kernel also tests an index against `items`, and so expects any size.
  bool guardsElsewhere = false;
};

struct KernelFacts {
  /// Also describes the accesses and operations in `kernel`.
  KernelFacts(const LoweredKernel& loweredKernel, Kernel& kernel);

  const LoweredKernel& lowered;
  Structure structure;
  Dependences dependences;
  LoopTable loops;

  /// By AccessId and OperationId.
  std::vector<AccessFacts> accesses;
  std::vector<const llvm::Instruction*> operations;
  llvm::DenseMap<const llvm::Instruction*, unsigned> ids;
  /// 32-bit arithmetic in the indices of global memory, and whether its result is taken as signed.
  llvm::DenseMap<const llvm::Instruction*, bool> narrowArithmetic;
  std::vector<SlotRole> slotRoles;
  std::vector<TileLoop> tileLoops;
  std::vector<IndexBound> indexBounds;

  /// The special registers that it reads, and the slots that it writes through.
  Origins specials;
  Origins writtenSlots;
  /// A fence, or an atomic that releases or acquires.
  bool hasFence = false;
  bool pollsMemory = false;
  bool takesLock = false;
  bool hasAsyncAccess = false;
  bool hasGridBarrier = false;
  /// Its blocks meet those of their cluster, or use their memory.
  bool usesCluster = false;
  /// Data may decide whether a thread arrives at a barrier that counts.
  bool countsPhasesByData = false;
  bool hasDataBranch = false;
  /// An assertion in it speaks of its parameters; and of blockDim or gridDim.
  bool assumesOfParameters = false;
  bool assumesOfLaunch = false;
  /// Bit `axis` is set if a loop strides by that axis of the grid.
  unsigned gridStrideAxes = 0;
  /// What goes into counts, masks, widths and tensor maps. No value is ever chosen for their sake.
  Origins syncOperands;
};

// The parts of the constructor.
void describeAccesses(KernelFacts& facts, Kernel& kernel);
void mergeNeighbouringAccesses(const KernelFacts& facts, Kernel& kernel);
std::vector<SlotRole> findSlotRoles(const KernelFacts& facts, const Kernel& kernel);
void findIndexBounds(KernelFacts& facts, Kernel& kernel);
std::vector<TileLoop> findTileLoops(const KernelFacts& facts);

/// Sets what an access means for the order of threads.
void describeOrdering(AccessFacts& known, Access& access, KernelFacts& facts);

/// A compare-and-swap that changes the word, unlike `atomicCAS(flag, 1, 1)`, and whose outcome is tested.
bool takesLock(const AccessFacts& access);

/// How far data that decides a branch may single out the threads that take its `successor`.
DataControl selectivityOf(const llvm::BranchInst& branch, unsigned successor, const KernelFacts& facts);

} // namespace cudalint
