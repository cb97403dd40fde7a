#include "analysis/scenarios/Paths.h"

namespace cudalint {

Paths::Paths(const PreparedKernel& kernel)
    : kernel_(kernel), reachedAccesses_(kernel.described.accesses.size()),
      takenSides_(kernel.described.operations.size()), deadSides_(takenSides_.size()),
      repeats_(kernel.program.loops.size()) {}

void Paths::add(const Trace& trace) {
  for (size_t id = 0; id < reachedAccesses_.size(); ++id)
    if (trace.reachedAccesses[id]) reachedAccesses_[id] = true;
  for (const auto [taken, branch] : llvm::zip_equal(takenSides_, trace.branches))
    taken |= branch.takenSides;
  for (const auto [most, repeats] : llvm::zip_equal(repeats_, trace.repeats))
    most = std::max(most, repeats);
}

SegmentId Paths::segmentOf(AccessId access) const {
  return kernel_.facts.structure.rankOf(kernel_.facts.accesses[access].instruction->getParent());
}

std::vector<bool> Paths::segmentsOver(llvm::function_ref<unsigned(OperationId)> sidesOf) const {
  // Segments are in topological order, and a back edge leads nowhere new.
  std::vector<bool> isIn(kernel_.program.segments.size());
  isIn[0] = true;
  for (const auto [id, segment] : llvm::enumerate(kernel_.program.segments))
    for (const auto [side, edge] : llvm::enumerate(segment.edges))
      if (isIn[id] && (segment.branch == kNone || (sidesOf(segment.branch) >> side & 1) != 0))
        isIn[edge.target] = true;
  return isIn;
}

std::vector<bool> Paths::deadAccesses() const {
  const std::vector<bool> isLive =
      segmentsOver([&](OperationId branch) { return ~deadSides_[branch] | takenSides_[branch]; });
  std::vector<bool> isDead(reachedAccesses_.size());
  for (AccessId id = 0; id < isDead.size(); ++id)
    isDead[id] = !isLive[segmentOf(id)];
  return isDead;
}

std::vector<BranchSide> Paths::frontier(bool alsoAroundBarriers) const {
  const llvm::ArrayRef<Segment> segments = kernel_.program.segments;
  const std::vector<bool> hasRun = segmentsOver([&](OperationId branch) { return takenSides_[branch]; });
  std::vector<bool> leadsToNews(segments.size());
  for (const auto [id, access] : llvm::enumerate(kernel_.described.accesses))
    if (!reachedAccesses_[id] && !access.isImplicit) leadsToNews[segmentOf(id)] = true;
  for (SegmentId id = segments.size(); id-- > 0;)
    leadsToNews[id] =
        !hasRun[id] && (leadsToNews[id] || llvm::any_of(segments[id].edges, [&](const Edge& edge) {
                          return leadsToNews[edge.target];
                        }));

  llvm::SmallPtrSet<const llvm::Value*, 8> aroundBarriers;
  for (const auto [id, operation] : llvm::enumerate(kernel_.described.operations))
    if (alsoAroundBarriers && operation.kind == Operation::Kind::Barrier)
      for (const Structure::Control& control :
           kernel_.facts.structure.controlsOf(kernel_.facts.operations[id]->getParent()))
        aroundBarriers.insert(control.branch);

  std::vector<BranchSide> sides;
  std::vector<BranchSide> later;
  for (const Segment& segment : segments) {
    if (segment.branch == kNone || takenSides_[segment.branch] == 0) continue;
    for (const unsigned side : {0, 1}) {
      if (((takenSides_[segment.branch] | deadSides_[segment.branch]) >> side & 1) != 0) continue;
      if (leadsToNews[segment.edges[side].target])
        sides.push_back({segment.branch, side});
      else if (aroundBarriers.contains(kernel_.facts.operations[segment.branch]))
        later.push_back({segment.branch, side});
    }
  }
  llvm::append_range(sides, later);
  return sides;
}

} // namespace cudalint
