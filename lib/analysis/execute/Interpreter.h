#pragma once

#include "analysis/execute/Barriers.h"
#include "analysis/execute/LoopSampler.h"
#include "analysis/execute/MBarriers.h"
#include "analysis/execute/WarpFunctions.h"

namespace cudalint {

/// Takes lanes of the current warp through one segment, and sends them on to the next.
class Interpreter {
public:
  Interpreter(RunState& state, Memory& memory, Barriers& barriers, MBarriers& mbarriers,
              WarpFunctions& warpFunctions)
      : state_(state), memory_(memory), barriers_(barriers), mbarriers_(mbarriers),
        warpFunctions_(warpFunctions), loops_(state, memory) {}

  void run(const LaneGroup& group);

private:
  void arrive(SegmentId id, LaneMask lanes);
  void runStep(const Step& step, LaneMask lanes);
  void readSpecial(const Step& step, LaneMask lanes);
  void makeUp(const Step& step, LaneMask lanes);
  void assume(const Step& step, LaneMask lanes);
  void poisonOverflow(const Step& step, LaneMask lanes);
  void branch(SegmentId id, LaneMask lanes);
  void useCondition(const Segment& segment, LaneMask lanes);
  void follow(const Edge& edge, LaneMask lanes);

  RunState& state_;
  Memory& memory_;
  Barriers& barriers_;
  MBarriers& mbarriers_;
  WarpFunctions& warpFunctions_;
  LoopSampler loops_;
};

} // namespace cudalint
