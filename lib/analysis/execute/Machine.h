// Runs chosen blocks of a launch, a warp at a time, over shadow memory. It never forks: memory that nothing
// wrote reads as made-up data, and every value remembers whether it rests on any. Work is bounded by step
// counts, never by the clock. The methods are spread over one file per concern.
#pragma once

#include "analysis/execute/CostMeter.h"

#include <deque>
#include <set>

namespace cudalint {

class Machine {
public:
  Machine(const Program& program, const KernelFacts& facts, const Kernel& kernel, const ExecutionPlan& plan);

  Execution run();

private:
  /// An event whose result is a fault only if it is used.
  struct Suspicion {
    enum class Kind : uint8_t { UnwrittenRead, AbsentLane, Overflow };

    Kind kind = Kind::UnwrittenRead;
    /// The access or operation.
    uint32_t id = 0;
    Dim3 block;
    unsigned warp = 0;
    LaneMask lanes = 0;
    /// Those of them whose operands or whose being there rest on data.
    LaneMask restOnData = 0;
    LaneMask selective = 0;
    /// The pointer read, the lane read, or the value that did not fit.
    std::array<uint64_t, kLanes> details{};
    uint32_t mask = 0;
    bool isSigned = false;
  };

  struct ArrayState {
    /// Nothing is kept of a buffer that is only read.
    bool isShadowed = false;
    bool isSmudged = false;
    const Storage* storage = nullptr;
  };

  /// One lane's part in an access.
  struct LaneAccess {
    const Step& step;
    unsigned lane = 0;
    uint64_t pointer = 0;
    unsigned array = 0;
    Stamp stamp;
  };

  struct Datum {
    uint64_t value = 0;
    bool isMadeUp = false;
    SuspicionId suspicion = 0;
    bool isUnwritten = false;
  };

  // Scheduling.cpp
  void runIfAffordable(const PlannedBlock& planned);
  void startBlock(const Dim3& place);
  bool advance(Block& block);
  bool resume(Warp& warp, Wait::Reason reason, bool isForced = false);
  void breakDeadlock();
  void runWarp(Warp& warp);
  void stop(std::string gap);
  ThreadId threadOf(const Dim3& block, unsigned warp, unsigned lane) const;
  ThreadId threadOf(const Warp& warp, unsigned lane) const {
    return threadOf(block_->place, warp.index, lane);
  }

  // Stepping.cpp
  void runSegment(const LaneGroup& group);
  void runStep(const Step& step, LaneMask lanes);
  void readSpecial(const Step& step, LaneMask lanes);
  void makeUp(const Step& step, LaneMask lanes);
  void assume(const Step& step, LaneMask lanes);
  void watchOverflow(const Step& step, LaneMask lanes);
  void branch(SegmentId id, LaneMask lanes);
  void follow(const Edge& edge, LaneMask lanes);

  // LoopSampling.cpp
  void recordTrend(const Step& test, LaneMask lanes);
  void repeatLoop(const Edge& edge, LaneMask lanes);
  uint64_t turnsToSkip(uint32_t loop, LaneMask lanes);
  uint64_t turnsUntilFlip(uint32_t loop, LaneMask lanes) const;
  LaneMask lanesDueToLeave(uint32_t loop, LaneMask lanes, LaneMask decidedByData);
  void setWeight(uint32_t loop, double weight);

  // Accessing.cpp
  void access(const Step& step, LaneMask lanes);
  bool accessAtOnce(const Step& step, LaneMask lanes);
  void accessLane(LaneAccess& access);
  bool isInBounds(const LaneAccess& access);
  void noteFootprint(const Step& step, LaneMask lanes);
  Datum load(const LaneAccess& access, const Piece& piece);
  void store(const LaneAccess& access, const Piece& piece, const Datum& datum);
  void update(const LaneAccess& access);
  void noteBlindUpdate(const LaneAccess& access);
  Datum loadUnwritten(const LaneAccess& access, const Piece& piece);

  void smudge(unsigned array, LaneMask lanes);
  Shadow& shadowOf(unsigned array) {
    return result_.arrays[array].space == MemorySpace::Shared ? block_->shared : global_;
  }

  // LocalArrays.cpp
  void accessLocal(const Step& step, unsigned array, int64_t offset, LaneMask lanes);
  void smudgeLocal(unsigned array, LaneMask lanes);

  // Racing.cpp
  void visit(Cell& cell, const LaneAccess& access, uint8_t bytes);
  void overwrite(Cell& cell, const LaneAccess& access, uint8_t bytes, bool changesValue);
  bool isOrdered(const Stamp& earlier, const LaneAccess& access);
  void reportRace(const Stamp& earlier, const LaneAccess& access, Race::Kind kind);
  Touch touchOf(const Stamp& stamp) const;

  // Meeting.cpp
  void arrive(SegmentId id, LaneMask lanes);
  bool releaseBarriers();
  void release(uint64_t barrier, bool isWholeBlock);
  void checkBarrier();
  bool releaseGridBarrier();
  bool releaseWarpFunctions(bool isForced);
  void runWarpFunction(SegmentId id, LaneMask lanes, LaneMask partners);
  void shuffle(const Step& step, LaneMask lanes, LaneMask partners);
  void checkExited(SegmentId meeting, const Warp& present, unsigned lane, const Warp& absent, LaneMask exited,
                   uint32_t mask);
  void reportMissed(SegmentId meeting, MissedMeeting missed);
  bool reaches(SegmentId from, SegmentId to);

  // Suspicions.cpp
  Suspicion suspicionHere(Suspicion::Kind kind, uint32_t id) const;
  void suspect(Register& result, const Suspicion& suspicion);
  void use(const Register& value, LaneMask lanes, const Site& site);

  Register& operator[](RegisterId id) {
    return (id & kUniformRegister) != 0 ? uniforms_[id & ~kUniformRegister] : warp_->registers[id];
  }
  const Step& meetingOf(SegmentId id) const { return program_.steps[program_.segments[id].firstStep]; }
  /// True the first time for each key.
  bool isNew(char kind, uint64_t first, uint64_t second = 0) {
    return reported_.insert({kind, first, second}).second;
  }

  const Program& program_;
  const KernelFacts& facts_;
  const Kernel& kernel_;
  const ExecutionPlan& plan_;
  Execution result_;
  std::optional<CostMeter> meter_;

  std::vector<Register> uniforms_;
  std::vector<ArrayState> arrays_;
  /// The array that the pointer at each address is taken to point to.
  llvm::DenseMap<uint64_t, unsigned> pointees_;
  Shadow global_;
  /// The blocks that have started and not finished.
  std::deque<Block> blocks_;
  /// The registers of finished warps.
  std::vector<std::vector<Register>> spareRegisters_;
  Block* block_ = nullptr;
  Warp* warp_ = nullptr;

  Time now_ = 0;
  Time gridBarrierAt_ = 0;
  /// Goes up when memory that a thread may be waiting on changes.
  uint64_t memoryVersion_ = 0;
  SkipAgreements gridSkips_;
  /// By AccessId.
  std::vector<unsigned> lastArrays_;
  std::vector<Suspicion> suspicions_;
  /// The lanes of the current load that found shared memory unwritten.
  LaneMask unwrittenLanes_ = 0;
  llvm::DenseSet<std::tuple<char, uint64_t, uint64_t>> reported_;
  llvm::DenseMap<std::pair<SegmentId, SegmentId>, bool> reachability_;
  bool isStopped_ = false;
  /// Threads were released by force or have lost count of a barrier's phases, so that who meets whom proves
  /// nothing any more.
  bool hasForcedOrder_ = false;
};

} // namespace cudalint
