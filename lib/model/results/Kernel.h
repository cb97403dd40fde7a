// What the analysis has found out about a kernel: all that a check may know of it.
#pragma once

#include "model/results/Ledger.h"
#include "model/results/LintResult.h"
#include "model/results/Proof.h"
#include "model/results/Run.h"

namespace cudalint {

/// Where an instruction stands in the user's code, and the calls that lead there, innermost first.
struct Site {
  Position position;
  std::vector<Position> callers;

  /// The place in the kernel's own body.
  const Position& outermost() const { return callers.empty() ? position : callers.back(); }
};

/// A pointer that lies that many bytes behind the pointer in one of the kernel's arguments.
struct StoredPointer {
  unsigned parameter = 0;
  unsigned parameterOffset = 0;
  int64_t offset = 0;
};

struct Access {
  Site site;
  AccessOp op = AccessOp::Load;
  unsigned bytes = 0;
  /// The width of the instruction that the compiler makes of it and its neighbours; zero for the neighbours.
  unsigned requestBytes = 0;
  /// Where the IR shows it. A run's costs have the array actually reached.
  MemorySpace space = MemorySpace::Global;

  /// Bit `axis` is set if the address follows that index.
  unsigned threadAxes = 0;
  unsigned blockAxes = 0;
  /// Axes along which the address grows with the block and no test or clamp bounds it.
  unsigned unguardedAxes = 0;

  unsigned loopDepth = 0;
  /// Equal for the accesses of one innermost loop; zero outside loops.
  unsigned loop = 0;
  /// The loops around it that the compiler cannot unroll away.
  unsigned rolledLoopDepth = 0;
  /// Its address moves with a loop; and that loop is long, or its length is known only at run time.
  bool walks = false;
  bool walksFar = false;
  /// A store of a value computed from a load of the same place, or that load; and it stays in that place
  /// throughout a loop.
  bool isUpdate = false;
  bool accumulatesInLoop = false;
  bool hasRuntimeIndex = false;
  /// Of a local array: only loops of constant length that stay rolled make it so.
  bool awaitsUnrolling = false;
  bool hasLoadedIndex = false;
  /// Of a local array: the compiler can see that its index is below 8.
  bool hasSmallIndex = false;
  bool isResultUsed = false;
  bool isFloatingPointSum = false;
  /// An atomic that replaces the value, whatever it was.
  bool isExchange = false;
  bool isVolatile = false;
  bool isBulk = false;
  /// It is one row of `ldmatrix` or `stmatrix`.
  bool isMatrixRow = false;
  AsyncQueue queue = AsyncQueue::None;
  /// Of an atomic access.
  MemoryScope scope = MemoryScope::Device;
  /// The source does not show it: it copies a parameter or a small array that stays in registers, or is an
  /// instruction's own use of an mbarrier.
  bool isImplicit = false;
  /// It moves a struct or a part of one, padding and all.
  bool copiesStruct = false;

  /// What it goes through, if the kernel itself stores no pointers.
  std::optional<StoredPointer> through;

  /// The struct that it is a part of, where the address indexes an array of them.
  std::string record;
  unsigned recordBytes = 0;
  unsigned recordOffset = 0;
};

/// An instruction other than an access that a finding can be about.
struct Operation {
  enum class Kind : uint8_t { Barrier, WarpFunction, Branch, Arithmetic };

  Kind kind = Kind::Branch;
  Site site;
  /// A branch on a remainder of the thread index whose divisor changes in a loop with a barrier.
  bool thinsOutByRemainder = false;
  bool isInLibrary = false;
};

struct Kernel {
  std::string name;
  Range range;
  unsigned lastLine = 0;
  /// The front end says whether it is skipped, and the ledger whether it is partial.
  KernelStatus status = KernelStatus::Analyzed;
  std::string reason;
  /// For a skipped kernel, what would cure it and where the obstacle is.
  std::string cure;
  Position obstaclePosition;
  /// For a template that the file never instantiates, the arguments chosen.
  std::string assumedArguments;
  /// Such a template, which was skipped for want of arguments.
  bool isIdleTemplate = false;

  unsigned maxThreads = 0;
  /// From `__cluster_dims__`.
  std::optional<Dim3> cluster;
  uint64_t staticSharedBytes = 0;
  std::optional<KernelResources> resources;
  /// Bit `axis` is set if it reads that axis of gridDim.
  unsigned gridDimAxes = 0;
  bool hasBarrier = false;

  std::vector<Access> accesses;
  std::vector<Operation> operations;
  /// The pointer arguments, by parameter and offset, that it may read and write through.
  std::set<std::pair<unsigned, unsigned>> readArguments;
  std::set<std::pair<unsigned, unsigned>> writtenArguments;
  /// The variables at namespace scope that it may write.
  std::set<std::string> writtenVariables;
  /// Smallest sizes first, so that the first witness of a fault is the simplest.
  std::vector<Run> runs;
  /// For each launch, the run that has its costs. Equal launches share one.
  std::map<unsigned, size_t> measuredRuns;
  Ledger ledger;
  std::optional<Proofs> proofs;
  /// What the config says must stay proved.
  bool mustBeRaceFree = false;
  bool mustBeInBounds = false;

  const Site& siteOf(SiteId id) const {
    return id.isAccess ? accesses[id.index].site : operations[id.index].site;
  }
};

} // namespace cudalint
