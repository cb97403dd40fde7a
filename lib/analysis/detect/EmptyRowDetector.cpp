// A kernel that loads both ends of a row, `first = starts[i]` and `end = starts[i + 1]`, and then takes
// `items[first]` or `items[end - 1]` without ever comparing the two, reads another row's item where the row
// is empty. Whether a made-up row happens to be empty says nothing, so this looks only at whether the access
// runs.
#include "analysis/detect/Detector.h"
#include "analysis/facts/Slices.h"

#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using namespace llvm::PatternMatch;

/// The array and the index of an access of the form `array[index]`.
std::pair<const llvm::Value*, const llvm::Value*> elementOf(const llvm::Value& access) {
  const auto* element = llvm::dyn_cast_or_null<llvm::GetElementPtrInst>(addressOf(access));
  if (!element || element->getNumIndices() != 1) return {};
  return {element->getPointerOperand(), withoutCasts(element->getOperand(1))};
}

bool areRowEnds(const llvm::Value& first, const llvm::Value& end) {
  const auto [starts, row] = elementOf(first);
  const auto [ends, next] = elementOf(end);
  // Narrower values are characters or codes, and `pairs[2 * i]` is no list of starts.
  return starts && starts == ends && first.getType()->getScalarSizeInBits() >= 32 &&
         !match(row, m_CombineOr(m_c_Mul(m_Value(), m_ConstantInt()), m_Shl(m_Value(), m_ConstantInt()))) &&
         match(next, m_c_Add(m_Specific(row), m_One()));
}

bool areRelated(const llvm::Value& first, const llvm::Value& end, const KernelFacts& facts) {
  // Following the users also finds a loop whose counter starts at one end and stops at the other.
  const auto usersOf = [&](const llvm::Value& load) {
    Slice users;
    for (const AccessFacts& other : facts.accesses)
      if (isSameValue(other.instruction, &load)) users.insert(other.instruction);
    for (size_t next = 0; next < users.size(); ++next)
      for (const llvm::User* user : users[next]->users())
        if (!addressOf(*user)) users.insert(user);
    return users;
  };
  const Slice ofEnd = usersOf(end);
  return llvm::any_of(usersOf(first), [&](const llvm::Value* user) { return ofEnd.contains(user); });
}

/// Whether the access takes the first or the last item of a row that nothing has found to have any.
bool trustsRow(const llvm::Instruction& access, const KernelFacts& facts) {
  const llvm::Value* index = elementOf(access).second;
  const llvm::Value* end = nullptr;
  if (!index) return false;
  const bool takesLast =
      match(index, m_Sub(m_Value(end), m_One())) || match(index, m_Add(m_Value(end), m_AllOnes()));
  const llvm::Value& own = takesLast ? *withoutCasts(end) : *index;
  return llvm::isa<llvm::LoadInst>(own) && llvm::any_of(facts.accesses, [&](const AccessFacts& each) {
           const llvm::Instruction& other = *each.instruction;
           return llvm::isa<llvm::LoadInst>(other) &&
                  (takesLast ? areRowEnds(other, own) : areRowEnds(own, other)) &&
                  !areRelated(own, other, facts);
         });
}

class EmptyRowDetector : public Detector {
public:
  using Detector::Detector;

  void onAccess(const AccessEvent& event) override {
    const LaneMask lanes = event.lanes & event.addresses.tainted;
    if (lanes == 0 || event.space != MemorySpace::Global || !isNew(event.id, 0)) return;
    if (trustsRow(*state().facts.accesses[event.id].instruction, state().facts))
      report(EmptyRow{eventOf(event, firstLane(lanes)),
                      event.array,
                      {{Premise::Kind::ChosenData, "it takes a row to be empty"}}});
  }
};

const RegisteredDetector<EmptyRowDetector> kDetector("empty rows");

} // namespace
} // namespace cudalint
