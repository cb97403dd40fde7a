#include "analysis/prove/Prove.h"

#include "analysis/prove/Obligations.h"

#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

constexpr size_t kMostLaunches = 64;
constexpr size_t kMostConditions = 12;
/// Z3's units for all launches of a kernel.
constexpr uint64_t kWorkPerKernel = 8'000'000;

/// What the proofs have no model of.
std::optional<Proof> obstacleIn(const PreparedKernel& kernel) {
  const auto unknown = [](std::string reason, const Position& place) {
    return Proof{ProofStatus::Unknown, std::move(reason), {place}};
  };
  if (kernel.described.status != KernelStatus::Analyzed)
    return Proof{ProofStatus::Unknown, "it was examined only in part: " + kernel.described.reason};
  const Structure& structure = kernel.facts.structure;
  for (const llvm::Instruction& instruction : llvm::instructions(structure.function())) {
    const std::optional<Primitive> primitive = primitiveOf(instruction);
    if (primitive == Primitive::Clobber)
      return unknown("it hands a pointer to code that is out of sight", siteOf(instruction).position);
    if (primitive == Primitive::GridBarrier || primitive == Primitive::ClusterWait ||
        primitive == Primitive::MBarrierWait || primitive >= Primitive::ClusterArrive)
      return unknown("asynchronous copies, mbarriers, clusters and grid barriers are not proved",
                     siteOf(instruction).position);
    if (!instruction.isTerminator()) continue;
    // A proof needs each cycle to be a loop with one entry, and each choice to have two ways.
    const bool isIrregular = llvm::any_of(llvm::successors(&instruction), [&](const llvm::BasicBlock* next) {
      return structure.rankOf(next) <= structure.rankOf(instruction.getParent()) &&
             !structure.dominators().dominates(next, instruction.getParent());
    });
    if (isIrregular || (instruction.getNumSuccessors() != 0 && !llvm::isa<llvm::BranchInst>(instruction)))
      return unknown("its control flow is irregular", siteOf(instruction).position);
  }
  for (const Access& access : kernel.described.accesses)
    if (access.queue != AsyncQueue::None)
      return unknown("asynchronous copies are not proved", access.site.position);
  return std::nullopt;
}

/// A run's finding, which needs no proof.
void noteRefutations(const Kernel& kernel, Proofs& proofs) {
  const auto refute = [](Proof& proof, const char* reason, std::vector<Position> places) {
    if (proof.status != ProofStatus::Refuted) proof = {ProofStatus::Refuted, reason, std::move(places)};
  };
  const auto placeOf = [&](AccessId id) { return kernel.accesses[id].site.position; };
  for (const Run& run : kernel.runs) {
    for (const Race& race : run.faults.races)
      refute(proofs.races, "a run shows a race", {placeOf(race.first.access), placeOf(race.second.access)});
    for (const MissedSync& missed : run.faults.barriers)
      refute(proofs.races, "a run shows a divergent barrier",
             {kernel.operations[missed.operation].site.position});
    for (const Overrun& overrun : run.faults.overruns)
      refute(proofs.bounds, "a run shows an overrun", {placeOf(overrun.event.access)});
    for (const Overshoot& overshoot : run.faults.overshoots)
      refute(proofs.bounds, "a run shows threads past the data", {placeOf(overshoot.access)});
    if (run.faults.overflows.empty() || run.faults.overflows.front().showsLimit) continue;
    for (Proof* proof : {&proofs.races, &proofs.bounds})
      if (proof->status == ProofStatus::Proved)
        *proof = {ProofStatus::Unknown,
                  "an index overflows",
                  {kernel.operations[run.faults.overflows.front().operation].site.position}};
  }
}

struct Condition {
  std::string text;
  Claim claim;
};

/// Of the sizes that go into those accesses.
std::vector<Condition> likelyConditionsFor(llvm::ArrayRef<AccessId> accesses, ProofLaunch& launch) {
  const KernelFacts& facts = launch.kernel.facts;
  Origins sources;
  for (const AccessId id : accesses)
    sources |= facts.accesses[id].limits | facts.accesses[id].control.all;
  llvm::SmallVector<unsigned> sizes;
  for (const auto [index, role] : llvm::enumerate(facts.slotRoles))
    if (role > SlotRole::Flag && sources.hasSlot(index) && !launch.slots[index].constant())
      sizes.push_back(index);
  Integers& integers = launch.integers;
  std::vector<Condition> conditions;
  for (const unsigned size : sizes) {
    const std::string& name = facts.lowered.slots[size].name;
    for (const unsigned other : sizes)
      if (other != size)
        conditions.push_back({name + " >= " + facts.lowered.slots[other].name,
                              integers.atMost(launch.slots[other], launch.slots[size])});
    conditions.push_back({name + " > 0", integers.less(Integers::constant(0), launch.slots[size])});
    for (const int64_t tile : std::set<int64_t>{kLanes, launch.block[0].constant().value_or(kLanes)})
      conditions.push_back({name + " % " + std::to_string(tile) + " == 0",
                            integers.equal(integers.remainder(launch.slots[size], Integers::constant(tile)),
                                           Integers::constant(0))});
  }
  conditions.resize(std::min(conditions.size(), kMostConditions));
  return conditions;
}

/// Adds to `proof` what one launch shows; and for the first failure, a condition that would mend it.
void attemptUnder(ProofLaunch& launch, Proof& proof, llvm::function_ref<Attempt()> attempt,
                  llvm::function_ref<Attempt()> again) {
  const Attempt outcome = attempt();
  if (proof.status != ProofStatus::Proved || outcome.proof.status == ProofStatus::Proved) return;
  proof = outcome.proof;
  const auto assumptions = launch.assumptions;
  const Claim facts = launch.facts;
  for (const Condition& condition : likelyConditionsFor(outcome.accesses, launch)) {
    if (launch.isImpossible(condition.claim)) continue;
    launch.facts = launch.integers.both(facts, condition.claim);
    const bool mends = again().proof.status == ProofStatus::Proved;
    launch.facts = facts;
    if (!mends) continue;
    proof.missingCondition = condition.text;
    break;
  }
  launch.assumptions = assumptions;
}

} // namespace

Proofs prove(const PreparedKernel& kernel, llvm::ArrayRef<IsolatedLaunch> launches,
             llvm::StringRef obstacle) {
  Proofs proofs{{ProofStatus::Proved}, {ProofStatus::Proved}};
  std::optional<Proof> hindered = obstacleIn(kernel);
  if (!hindered && !obstacle.empty()) hindered = {ProofStatus::Unknown, obstacle.str()};
  if (!hindered && launches.size() > kMostLaunches)
    hindered = {ProofStatus::Unknown, "it has too many different launches"};
  if (hindered) proofs.races = proofs.bounds = *hindered;
  noteRefutations(kernel.described, proofs);

  std::set<AccessId> unproved;
  uint64_t work = 0;
  for (const IsolatedLaunch& given : hindered ? llvm::ArrayRef<IsolatedLaunch>() : launches) {
    ProofLaunch launch(kernel, given, kWorkPerKernel - std::min(work, kWorkPerKernel));
    std::set<AccessId> ignored;
    attemptUnder(
        launch, proofs.bounds, [&] { return proveInBounds(launch, unproved); },
        [&] { return proveInBounds(launch, ignored); });
    const auto proveRaces = [&] { return proveRaceFree(launch); };
    if (proofs.races.status == ProofStatus::Proved)
      attemptUnder(launch, proofs.races, proveRaces, proveRaces);
    for (const std::string& assumption : launch.assumptions)
      if (!llvm::is_contained(proofs.assumptions, assumption)) proofs.assumptions.push_back(assumption);
    work += launch.integers.work();
  }
  // An access outside its array may touch any other.
  if (proofs.races.status == ProofStatus::Proved && proofs.bounds.status != ProofStatus::Proved)
    proofs.assumptions.emplace_back("each access stays within its array");

  std::map<std::pair<Position, AccessOp>, bool> written;
  for (const auto [id, access] : llvm::enumerate(kernel.described.accesses))
    if (!access.isImplicit && (access.space == MemorySpace::Shared || access.space == MemorySpace::Local))
      written.try_emplace({access.site.position, access.op}, true).first->second &=
          !hindered && !unproved.contains(id);
  proofs.arrayAccesses = written.size();
  proofs.provedArrayAccesses = llvm::count(llvm::make_second_range(written), true);
  return proofs;
}

} // namespace cudalint
