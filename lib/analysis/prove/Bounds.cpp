#include "analysis/prove/Moment.h"
#include "analysis/prove/Obligations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

constexpr size_t kMostSizes = 4;

/// The fewest factors first. A square matrix has one size twice.
std::vector<llvm::SmallVector<unsigned>> productsOf(llvm::ArrayRef<unsigned> sizes) {
  std::vector<llvm::SmallVector<unsigned>> products(1);
  for (const unsigned size : sizes)
    for (llvm::SmallVector<unsigned> product : std::vector(products)) {
      product.push_back(size);
      products.push_back(std::move(product));
    }
  std::ranges::stable_sort(products, {}, [](llvm::ArrayRef<unsigned> product) { return product.size(); });
  for (const unsigned size : sizes)
    products.push_back({size, size});
  return products;
}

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
      if (role > SlotRole::Flag && facts_.lowered.slots[index].kind == Slot::Kind::Integer &&
          limits.hasSlot(index) && sizes.size() < kMostSizes)
        sizes.push_back(index);
    const auto fits = [&](llvm::ArrayRef<unsigned> factors) { return isLength(factors, pointer, accesses); };
    // Most guesses are wrong, and a wrong one is what takes the solver longest.
    if (const llvm::SaveAndRestore quickly(launch_.isThorough, false); llvm::any_of(productsOf(sizes), fits))
      return true;
    return fits(sizes);
  }

  bool isLength(llvm::ArrayRef<unsigned> factors, unsigned pointer, llvm::ArrayRef<AccessId> accesses) {
    const std::vector<Slot>& slots = facts_.lowered.slots;
    Number bytes = Integers::constant(slots[pointer].elementBytes);
    llvm::SmallVector<llvm::StringRef> names;
    for (const unsigned factor : factors) {
      bytes = integers_.multiply(bytes, launch_.slots[factor]);
      names.push_back(slots[factor].name);
    }
    if (!llvm::all_of(accesses, [&](AccessId id) { return staysWithin(id, launch_.slots[pointer], bytes); }))
      return false;
    launch_.assumptions.insert("'" + slots[pointer].name + "' has at least " +
                               (names.empty() ? "one element" : llvm::join(names, " * ") + " elements"));
    return true;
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
