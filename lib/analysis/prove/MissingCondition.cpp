#include "analysis/prove/MissingCondition.h"

#include "analysis/prove/Moment.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

constexpr size_t kMostConditions = 12;

struct Condition {
  std::string text;
  Claim claim;
};

/// Of the sizes that go into those accesses.
std::vector<Condition> likelyConditionsFor(llvm::ArrayRef<SiteId> sites, ProofLaunch& launch) {
  const KernelFacts& facts = launch.kernel.facts;
  Origins sources;
  for (const SiteId site : sites)
    if (site.isAccess) sources |= facts.accesses[site.index].limits | facts.accesses[site.index].control.all;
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

/// Nobody would assert that an access never happens.
bool rulesOutAny(llvm::ArrayRef<SiteId> sites, ProofLaunch& launch) {
  const AnyThread thread(launch, 0, 0);
  Moments moments(launch, thread);
  return launch.isImpossible({}) || llvm::any_of(sites, [&](SiteId site) {
           if (!site.isAccess) return false;
           const llvm::Instruction& access = *launch.kernel.facts.accesses[site.index].instruction;
           return launch.isImpossible(moments.at(access.getParent()).executes(access));
         });
}

} // namespace

std::string findMissingCondition(ProofLaunch& launch, const Failure& failure,
                                 llvm::function_ref<bool()> isProved) {
  const llvm::SaveAndRestore assumptions(launch.assumptions);
  // Most of these guesses are wrong, and a wrong one is what takes the solver longest.
  const llvm::SaveAndRestore quickly(launch.isThorough, false);
  for (const Condition& condition : likelyConditionsFor(failure.sites, launch)) {
    const llvm::SaveAndRestore facts(launch.facts, launch.integers.both(launch.facts, condition.claim));
    if (!rulesOutAny(failure.sites, launch) && isProved()) return condition.text;
  }
  return "";
}

} // namespace cudalint
