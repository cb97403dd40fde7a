// A kernel in the form that the interpreter runs: segments of steps over registers that hold 32 lanes each.
#pragma once

#include "analysis/facts/KernelFacts.h"

namespace cudalint {

using LaneMask = uint32_t;
using RegisterId = uint32_t;
using SegmentId = uint32_t;

inline constexpr unsigned kLanes = 32;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};
inline constexpr uint32_t kNone = ~uint32_t{0};
/// Set in the id of a register that all warps share: a constant or a parameter.
inline constexpr RegisterId kUniformRegister = 1U << 31;

enum class Op : uint8_t {
  // Integers. `bits` is the width of the operands.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  Abs,
  PopCount,
  LeadingZeros,
  TrailingZeros,
  BitReverse,
  /// `variant` is the predicate.
  Compare,
  /// To `variant` bits.
  SignExtend,
  Truncate,
  /// a + b * immediate, with b sign-extended.
  Index,
  /// The pointer that a 32-bit shared address stands for.
  SharedPointer,
  Select,
  // Reals of 32 or 64 bits.
  RealAdd,
  RealSub,
  RealMul,
  RealDiv,
  RealNegate,
  /// `immediate` is the intrinsic.
  RealFunction,
  RealCompare,
  /// To `variant` bits; from or to a signed integer if `immediate` is 1.
  IntToReal,
  RealToInt,
  RealResize,
  // The rest has effects, or needs more than its operands.
  Approximate,
  Unknown,
  Special,
  ActiveMask,
  Load,
  Store,
  Atomic,
  CompareExchange,
  Assume,
  Clobber,
  /// `variant` is the scope, and `immediate` the llvm::AtomicOrdering.
  Fence,
  MapShared,
  Span,
  /// `variant` is the queue.
  CommitGroup,
  WaitGroup,
  /// `variant` is the primitive's last argument.
  ClusterArrive,
  MBarrierInit,
  MBarrierArrive,
  MBarrierTrack,
  // Sync points, which only ever start a segment.
  Barrier,
  GridBarrier,
  ClusterWait,
  /// `immediate` is 1 if a loop tries it until it succeeds.
  MBarrierWait,
  WarpBarrier,
  Shuffle,
  Ballot,
  Match,
  Reduce,
};

enum class ScalarKind : uint8_t { Integer, Real, Pointer };

/// One scalar of a value that is loaded, stored or made up.
struct Piece {
  RegisterId id = 0;
  uint16_t offset = 0;
  uint8_t bits = 0;
  ScalarKind kind = ScalarKind::Integer;

  unsigned bytes() const { return (bits + 7) / 8; }
};

struct Step {
  Op op = Op::Add;
  uint8_t bits = 0;
  uint8_t variant = 0;
  /// A comparison of pointers that were loaded: its result depends on data, though their offsets do not.
  bool yieldsData = false;
  RegisterId out = 0;
  /// Operands that it does not have repeat the first.
  std::array<RegisterId, 4> in{};
  int64_t immediate = 0;
  /// The access, the operation, or for a comparison the loop test that it is.
  uint32_t id = kNone;
  /// A range of Program::pieces.
  uint32_t firstPiece = 0;
  uint32_t pieceCount = 0;
};

struct Copy {
  RegisterId to = 0;
  RegisterId from = 0;
};

struct Edge {
  SegmentId target = 0;
  /// For the target's phis, in an order in which none overwrites what a later one reads.
  std::vector<Copy> copies;
  /// A branch on data in this segment or a later one chooses among the copied values.
  SegmentId firstChooser = kNone;
  uint32_t entersLoop = kNone;
  uint32_t repeatsLoop = kNone;
  /// The innermost loop that it leaves.
  uint32_t leavesLoop = kNone;
  DataControl selectivity = DataControl::Open;
};

struct Segment {
  const llvm::BasicBlock* block = nullptr;
  uint32_t firstStep = 0;
  uint32_t endStep = 0;
  bool startsWithSync = false;
  /// None at a return, two at a branch.
  llvm::SmallVector<Edge, 2> edges;
  RegisterId condition = 0;
  OperationId branch = kNone;
  SegmentId rejoin = kNone;
  /// Its branch only picks values: up to the rejoin, nothing loops, synchronises or writes global memory.
  bool onlyPicksValues = false;
  /// Its first write to memory that others can see.
  AccessId effect = kNone;
  /// Its instructions weighted by their cost, and its floating-point operations.
  unsigned work = 0;
  unsigned flops = 0;
};

struct LoopPlan {
  struct Carried {
    RegisterId id = 0;
    /// Zero for a value that is no counter.
    uint8_t counterBits = 0;
  };

  const LoopFacts* facts = nullptr;
  SegmentId header = 0;
  SegmentId end = 0;
  std::vector<Carried> carried;
  std::vector<uint32_t> tests;
  std::vector<AccessId> stores;
};

struct UniformValue {
  uint64_t value = 0;
  bool isTainted = false;
  /// The slot whose argument takes its place.
  uint32_t slot = kNone;
};

/// A declared array or variable.
struct Storage {
  Array array;
  const llvm::Value* variable = nullptr;
  /// What a constant is initialised with.
  std::vector<uint8_t> contents;
  /// Where a local one lies in a warp's stack. One that is too large has no granules, and holds made-up data.
  unsigned firstGranule = 0;
  unsigned granules = 0;
  unsigned granuleBytes = 0;
};

struct Program {
  std::vector<Step> steps;
  std::vector<Piece> pieces;
  std::vector<Segment> segments;
  std::vector<LoopPlan> loops;
  /// The loop of each test.
  std::vector<uint32_t> testLoops;
  std::vector<UniformValue> uniforms;
  /// The first arrays of every run, after the one that null points to.
  std::vector<Storage> storage;
  /// The registers of the index and the bound of each of the facts' index bounds.
  std::vector<std::pair<RegisterId, RegisterId>> indexBounds;
  unsigned registers = 0;
  unsigned granules = 0;

  const Step& syncPointOf(SegmentId id) const { return steps[segments[id].firstStep]; }
  llvm::ArrayRef<Piece> piecesOf(const Step& step) const {
    return llvm::ArrayRef(pieces).slice(step.firstPiece, step.pieceCount);
  }
};

Program compileProgram(const KernelFacts& facts, const Kernel& kernel);

} // namespace cudalint
