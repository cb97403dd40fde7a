#include "analysis/prove/Prove.h"

#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

Proof unknownAt(std::string reason, const llvm::Instruction& instruction) {
  return {ProofStatus::Unknown, std::move(reason), {siteOf(instruction).position}};
}

/// The solver can be asked only if each cycle is a loop with one entry, and each choice has two ways.
const llvm::Instruction* irregularBranchIn(const Structure& structure) {
  for (const llvm::BasicBlock& block : structure.function()) {
    const llvm::Instruction* branch = block.getTerminator();
    const bool entersCycle = llvm::any_of(llvm::successors(branch), [&](const llvm::BasicBlock* next) {
      return structure.rankOf(next) <= structure.rankOf(&block) &&
             !structure.dominators().dominates(next, &block);
    });
    if (entersCycle || (branch->getNumSuccessors() != 0 && !llvm::isa<llvm::BranchInst>(branch)))
      return branch;
  }
  return nullptr;
}

bool holdsPointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), holdsPointer);
}

/// Code in another file could write it without being handed it.
bool usesLinkedVariable(const KernelFacts& facts) {
  llvm::SmallVector<const llvm::Value*> objects;
  for (const AccessFacts& access : facts.accesses)
    llvm::getUnderlyingObjects(addressOf(*access.instruction), objects, nullptr, 0);
  return llvm::any_of(objects, [](const llvm::Value* object) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    return variable && !variable->hasLocalLinkage() && spaceOf(*variable) != MemorySpace::Constant;
  });
}

/// A function out of sight is none if it has no way to the kernel's data.
const Gap* blindSpotOf(const KernelFacts& facts) {
  const auto found = llvm::find_if(facts.lowered.blindSpots, [&](const Gap& gap) {
    return gap.unseenCallee.empty() || usesLinkedVariable(facts);
  });
  return found == facts.lowered.blindSpots.end() ? nullptr : &*found;
}

/// What the proofs have no model of.
void noteObstacles(const PreparedKernel& kernel, Proofs& proofs) {
  const auto hinder = [](Proof& proof, const Proof& obstacle) {
    if (proof.status == ProofStatus::Proved) proof = obstacle;
  };
  const auto hinderBoth = [&](const Proof& obstacle) {
    hinder(proofs.races, obstacle);
    hinder(proofs.bounds, obstacle);
  };
  if (kernel.described.status != KernelStatus::Analyzed)
    hinderBoth({ProofStatus::Unknown, "it was examined only in part: " + kernel.described.reason});
  if (const Gap* blind = blindSpotOf(kernel.facts)) hinderBoth({ProofStatus::Unknown, blind->reason});
  if (const llvm::Instruction* branch = irregularBranchIn(kernel.facts.structure))
    hinderBoth(unknownAt("its control flow is irregular", *branch));
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.facts.structure.function())) {
    const std::optional<Primitive> primitive = primitiveOf(instruction);
    if (primitive == Primitive::Clobber) {
      // A library that is handed a variable of the thread's own stays within it.
      const Proof obstacle = unknownAt("it hands a pointer to code that is out of sight", instruction);
      const llvm::Value* pointer = instruction.getOperand(0);
      const auto* own = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer, 0));
      if (!own || holdsPointer(own->getAllocatedType())) hinderBoth(obstacle);
      if (own != pointer || own->getAllocatedType()->isArrayTy()) hinder(proofs.bounds, obstacle);
    } else if (primitive == Primitive::GridBarrier) {
      hinder(proofs.races, unknownAt("grid barriers are not proved", instruction));
    } else if (primitive == Primitive::CommitGroup || primitive == Primitive::WaitGroup) {
      hinder(proofs.races, unknownAt("asynchronous copies are not proved", instruction));
    } else if (primitive == Primitive::ClusterWait || primitive == Primitive::MBarrierWait ||
               primitive >= Primitive::ClusterArrive) {
      hinderBoth(unknownAt("bulk copies, mbarriers and clusters are not proved", instruction));
    }
  }
  for (const Access& access : kernel.described.accesses) {
    const Proof obstacle{ProofStatus::Unknown, "asynchronous copies are not proved", {access.site.position}};
    if (access.queue != AsyncQueue::None) hinder(proofs.races, obstacle);
    if (access.queue > AsyncQueue::Copy) hinder(proofs.bounds, obstacle);
  }
}

/// A run's finding needs no proof. The solver is asked all the same, so that each checks the other.
void noteRefutations(const Kernel& kernel, Proofs& proofs) {
  const auto refute = [](Proof& proof, std::string reason, std::vector<Position> places) {
    if (proof.status == ProofStatus::Proved) reason += ", which the assumptions of a proof would rule out";
    if (proof.status != ProofStatus::Refuted)
      proof = {ProofStatus::Refuted, std::move(reason), std::move(places)};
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
  }
}

/// The solver takes it that no index wraps.
void noteOverflows(const Kernel& kernel, Proofs& proofs) {
  for (const Run& run : kernel.runs) {
    if (run.faults.overflows.empty() || run.faults.overflows.front().showsLimit) continue;
    for (Proof* proof : {&proofs.races, &proofs.bounds})
      if (proof->status == ProofStatus::Proved)
        *proof = {ProofStatus::Unknown,
                  "an index overflows",
                  {kernel.operations[run.faults.overflows.front().operation].site.position}};
  }
}

void noteFailure(const std::optional<Failure>& failure, const Kernel& kernel, Proof& proof) {
  if (!failure || proof.status != ProofStatus::Proved) return;
  proof = {ProofStatus::Unknown, failure->reason, {}, failure->missingCondition};
  for (const SiteId site : failure->sites)
    proof.places.push_back(kernel.siteOf(site).position);
}

} // namespace

Proofs prove(const PreparedKernel& kernel, llvm::function_ref<Verdicts(Goals)> verdictsFor) {
  const Kernel& described = kernel.described;
  Proofs proofs{{ProofStatus::Proved}, {ProofStatus::Proved}};
  noteObstacles(kernel, proofs);
  noteOverflows(described, proofs);

  // The solver needs no run, so other gaps leave what it shows of a single access standing.
  std::optional<Verdicts> verdicts;
  if (!described.ledger.has(GapKind::Opaque) && !blindSpotOf(kernel.facts) &&
      !irregularBranchIn(kernel.facts.structure)) {
    verdicts = verdictsFor(
        {proofs.races.status == ProofStatus::Proved, proofs.bounds.status == ProofStatus::Proved});
    noteFailure(verdicts->races, described, proofs.races);
    noteFailure(verdicts->bounds, described, proofs.bounds);
    proofs.assumptions = verdicts->assumptions;
    for (const Gap& gap : kernel.facts.lowered.blindSpots)
      if (const std::string own =
              "'" + gap.unseenCallee + "', which is out of sight, has no barrier or fault of its own";
          !llvm::is_contained(proofs.assumptions, own))
        proofs.assumptions.push_back(own);
  }
  noteRefutations(described, proofs);
  // An access outside its array may touch any other.
  if (proofs.races.status == ProofStatus::Proved && proofs.bounds.status != ProofStatus::Proved)
    proofs.assumptions.emplace_back("each access stays within its array");

  std::map<std::pair<Position, AccessOp>, bool> written;
  for (const auto [id, access] : llvm::enumerate(described.accesses))
    if (!access.isImplicit && isOfOwnArray(access))
      written.try_emplace({access.site.position, access.op}, true).first->second &=
          verdicts && !verdicts->unbounded.contains(id);
  proofs.arrayAccesses = written.size();
  proofs.provedArrayAccesses = llvm::count(llvm::make_second_range(written), true);
  return proofs;
}

} // namespace cudalint
