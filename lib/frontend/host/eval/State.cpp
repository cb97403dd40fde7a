#include "frontend/host/eval/State.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

const Contents* ObjectMap::find(ObjectId object) const {
  const Node* node = root_.get();
  for (; node && object != 0; object /= kFanOut)
    node = node->children[object % kFanOut].get();
  return node ? node->contents.get() : nullptr;
}

std::shared_ptr<Contents>& ObjectMap::slotOf(ObjectId object) {
  for (std::shared_ptr<Node>* link = &root_;; object /= kFanOut) {
    if (link->use_count() != 1) *link = *link ? std::make_shared<Node>(**link) : std::make_shared<Node>();
    if (object == 0) return (*link)->contents;
    link = &(*link)->children[object % kFanOut];
  }
}

void ObjectMap::collectChanges(const Node* own, const Node* other, uint64_t id, uint64_t scale,
                               std::vector<ObjectId>& changed) {
  if (!own || own == other) return;
  if (own->contents && (!other || own->contents != other->contents)) changed.push_back(id);
  for (unsigned digit = 0; digit < kFanOut; ++digit)
    collectChanges(own->children[digit].get(), other ? other->children[digit].get() : nullptr,
                   id + digit * scale, scale * kFanOut, changed);
}

std::vector<ObjectId> ObjectMap::changedFrom(const ObjectMap& other) const {
  std::vector<ObjectId> changed;
  collectChanges(root_.get(), other.root_.get(), 0, 1, changed);
  llvm::sort(changed);
  return changed;
}

void State::assume(const Term& condition) {
  if (condition.op() == TermOp::And) {
    for (const Term& part : condition.operands())
      assume(part);
    return;
  }
  const Term negation = ~condition;
  if (negation.op() == TermOp::Or) {
    for (const Term& part : negation.operands())
      assume(~part);
    return;
  }
  const auto isKnown = [&](const Term& wanted) {
    return wanted.value() == 1 || llvm::any_of(facts, [&](const Term& fact) { return fact.sameAs(wanted); });
  };
  if (isKnown(negation))
    isLive = false;
  else if (!isKnown(condition) && condition.depth() < kDeepestHostTerm)
    facts.push_back(condition);
}

} // namespace cudalint
