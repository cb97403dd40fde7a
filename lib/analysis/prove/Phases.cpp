#include "analysis/prove/Phases.h"

#include <llvm/IR/CFG.h>

namespace cudalint {
namespace {

constexpr size_t kMostVisits = 20'000;

class PhaseFinder {
public:
  PhaseFinder(ProofLaunch& launch, llvm::ArrayRef<const llvm::Instruction*> barriers)
      : launch_(launch), structure_(launch.kernel.facts.structure), barriers_(llvm::from_range, barriers) {
    for (const llvm::Instruction* barrier : barriers_)
      for (const llvm::Loop* loop = structure_.loops().getLoopFor(barrier->getParent()); loop;
           loop = loop->getParentLoop())
        withBarriers_.insert(loop);
  }

  std::optional<std::vector<Phase>> run() {
    std::vector<Phase> phases{phaseAfter(nullptr)};
    for (const llvm::Instruction* barrier : barriers_)
      phases.push_back(phaseAfter(barrier));
    return visits_ > kMostVisits ? std::nullopt : std::optional(std::move(phases));
  }

private:
  using Place = std::pair<const llvm::BasicBlock*, TurnShifts>;

  Phase phaseAfter(const llvm::Instruction* barrier) {
    Phase phase{barrier};
    const llvm::BasicBlock* first = barrier ? barrier->getParent() : &structure_.function().getEntryBlock();
    TurnShifts atStart;
    for (const llvm::Loop* loop = structure_.loops().getLoopFor(first); loop; loop = loop->getParentLoop())
      atStart[structure_.rankOf(loop->getHeader())] = {};
    std::set<Place> seen;
    std::vector<Place> pending;
    const auto walk = [&](llvm::BasicBlock::const_iterator from, const Place& place) {
      for (const llvm::Instruction& instruction : llvm::make_range(from, place.first->end())) {
        if (barriers_.contains(&instruction)) return;
        if (addressOf(instruction))
          phase.accesses.emplace_back(launch_.kernel.facts.ids.lookup(&instruction), place.second);
      }
      for (const llvm::BasicBlock* next : llvm::successors(place.first))
        if (Place after{next, shiftsAt(next, place)};
            !isSkippedAtOnce(place, next) && seen.insert(after).second)
          pending.push_back(std::move(after));
    };
    walk(barrier ? std::next(barrier->getIterator()) : first->begin(), {first, atStart});
    while (!pending.empty() && ++visits_ <= kMostVisits) {
      const Place place = std::move(pending.back());
      pending.pop_back();
      walk(place.first->begin(), place);
    }
    return phase;
  }

  TurnShifts shiftsAt(const llvm::BasicBlock* next, const Place& from) const {
    TurnShifts shifts = from.second;
    const llvm::Loop* loop = structure_.loops().getLoopFor(next);
    if (!loop || loop->getHeader() != next || !withBarriers_.contains(loop)) return shifts;
    TurnShift& own = shifts[structure_.rankOf(next)];
    if (!loop->contains(from.first)) own = {TurnShift::From::Zero};
    // A second new turn means that one had no barrier, and so may any number.
    else if (own.from != TurnShift::From::Barrier || own.turns++ != 0)
      own = {TurnShift::From::Anywhere};
    std::erase_if(shifts, [&](const auto& entry) {
      const llvm::BasicBlock* header = structure_.blocks()[entry.first];
      return header != next && loop->contains(header);
    });
    return shifts;
  }

  /// A loop whose first test always holds cannot be left before its barriers.
  bool isSkippedAtOnce(const Place& place, const llvm::BasicBlock* next) {
    const auto shift = place.second.find(structure_.rankOf(place.first));
    if (shift == place.second.end() || shift->second.from != TurnShift::From::Zero) return false;
    const llvm::Loop* loop = structure_.loops().getLoopFor(place.first);
    if (loop->contains(next)) return false;
    const AnyThread thread(launch_, 0, 0);
    Moment first(launch_, thread, withAnyTurns({{loop, Integers::constant(0)}}, place.first, 0, launch_));
    return launch_.isImpossible(launch_.integers.both(first.executes(*place.first->getTerminator()),
                                                      first.takesEdge(place.first, next)));
  }

  ProofLaunch& launch_;
  const Structure& structure_;
  llvm::SetVector<const llvm::Instruction*> barriers_;
  llvm::DenseSet<const llvm::Loop*> withBarriers_;
  size_t visits_ = 0;
};

} // namespace

std::optional<std::vector<Phase>> phasesOf(ProofLaunch& launch,
                                           llvm::ArrayRef<const llvm::Instruction*> barriers) {
  return PhaseFinder(launch, barriers).run();
}

} // namespace cudalint
