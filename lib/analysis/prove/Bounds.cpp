#include "analysis/prove/Moment.h"
#include "analysis/prove/Obligations.h"

namespace cudalint {
namespace {

constexpr size_t kMostSizes = 4;

class BoundsProver {
public:
  explicit BoundsProver(ProofLaunch& launch)
      : launch_(launch), integers_(launch.integers), facts_(launch.kernel.facts), thread_(launch, 0, 0) {}

  std::optional<Failure> prove(AccessId id) {
    const Target& target = targetOf(id);
    if (target.bytes ? staysWithin(id, Integers::constant(0), *target.bytes) : staysWithinInferredLength(id))
      return std::nullopt;
    const std::string name = target.name.empty() ? "a loaded pointer's array" : "'" + target.name + "'";
    return launch_.failure(target.bytes
                               ? "an index may lie outside " + name
                               : "the length of " + name + " is not known, and no size bounds its index",
                           {SiteId::access(id)});
  }

private:
  const Target& targetOf(AccessId id) {
    return launch_.targetOf(addressOf(*facts_.accesses[id].instruction));
  }

  bool staysWithin(AccessId id, const Number& start, const Number& bytes) {
    const llvm::Instruction& access = *facts_.accesses[id].instruction;
    // A bulk copy's type does not say how long it is.
    if (launch_.kernel.described.accesses[id].queue > AsyncQueue::Copy) return false;
    Moment& moment = moments_.at(access.getParent());
    const Number offset = integers_.subtract(moment.valueOf(addressOf(access)), start);
    const Number end = integers_.add(offset, Integers::constant(launch_.kernel.described.accesses[id].bytes));
    const Claim leaves =
        integers_.either(integers_.less(offset, Integers::constant(0)), integers_.less(bytes, end));
    return leaves.isFalse() || launch_.isImpossible(integers_.both(moment.executes(access), leaves));
  }

  /// Where no size is visible, one of the kernel's sizes, or a product of some, is taken for the array's
  /// length if all its accesses stay below that.
  bool staysWithinInferredLength(AccessId id) {
    const std::optional<unsigned> slot = targetOf(id).slot;
    if (!slot || facts_.lowered.slots[*slot].elementBytes == 0)
      return staysWithin(id, Integers::constant(0), Integers::constant(0));
    const auto [known, isNew] = hasInferredLength_.try_emplace(*slot);
    if (isNew) known->second = inferLengthOf(*slot);
    return known->second;
  }

  bool inferLengthOf(unsigned pointer) {
    std::vector<AccessId> accesses;
    Origins limits;
    for (AccessId id = 0; id < facts_.accesses.size(); ++id) {
      if (targetOf(id).slot != pointer) continue;
      accesses.push_back(id);
      limits |= facts_.accesses[id].limits | facts_.accesses[id].control.all;
    }
    llvm::SmallVector<unsigned> sizes;
    for (const auto [index, role] : llvm::enumerate(facts_.slotRoles))
      if (role > SlotRole::Flag && limits.hasSlot(index) && sizes.size() < kMostSizes) sizes.push_back(index);
    auto subsets = llvm::to_vector(llvm::seq(1U << sizes.size()));
    llvm::stable_sort(subsets, [](unsigned a, unsigned b) { return std::popcount(a) < std::popcount(b); });
    // A square matrix has one size twice.
    for (const unsigned power : {1, 2}) {
      for (const unsigned subset : subsets) {
        if (power == 2 && std::popcount(subset) != 1) continue;
        Number bytes = Integers::constant(facts_.lowered.slots[pointer].elementBytes);
        std::string text;
        for (const auto [bit, size] : llvm::enumerate(sizes)) {
          for (unsigned times = 0; times < power * (subset >> bit & 1); ++times) {
            bytes = integers_.multiply(bytes, launch_.slots[size]);
            text += (text.empty() ? "" : " * ") + facts_.lowered.slots[size].name;
          }
        }
        if (!llvm::all_of(accesses,
                          [&](AccessId id) { return staysWithin(id, launch_.slots[pointer], bytes); }))
          continue;
        launch_.assumptions.insert("'" + facts_.lowered.slots[pointer].name + "' has at least " +
                                   (text.empty() ? "one element" : text + " elements"));
        return true;
      }
    }
    return false;
  }

  ProofLaunch& launch_;
  Integers& integers_;
  const KernelFacts& facts_;
  const AnyThread thread_;
  Moments moments_{launch_, thread_};
  std::map<unsigned, bool> hasInferredLength_;
};

} // namespace

std::vector<Failure> proveEachInBounds(ProofLaunch& launch, llvm::ArrayRef<AccessId> accesses) {
  BoundsProver prover(launch);
  std::vector<Failure> failures;
  for (const AccessId id : accesses)
    if (std::optional<Failure> failure = prover.prove(id)) failures.push_back(std::move(*failure));
  return failures;
}

std::optional<Failure> proveAllInBounds(ProofLaunch& launch, llvm::ArrayRef<AccessId> accesses) {
  BoundsProver prover(launch);
  for (const AccessId id : accesses)
    if (std::optional<Failure> failure = prover.prove(id)) return failure;
  return std::nullopt;
}

} // namespace cudalint
