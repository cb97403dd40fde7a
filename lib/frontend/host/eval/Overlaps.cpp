// Which pointers of a strict model may be equal. Two buffers that a loop swaps are never the same one, though
// each pointer may be either.
#include "frontend/host/eval/Store.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/SetVector.h>

#include <numeric>

namespace cudalint {
namespace {

/// An offset is some multiple of the first, plus the second.
using Spacing = std::pair<int64_t, int64_t>;

Spacing spacingOf(const Term& offset) {
  if (offset.value() && llvm::isInt<32>(*offset.signedValue())) return {0, *offset.signedValue()};
  const llvm::ArrayRef<Term> operands = offset.operands();
  if (offset.op() == TermOp::Mul && operands[1].value() <= INT32_MAX && operands[1].value())
    return {*operands[1].signedValue(), 0};
  if (offset.op() != TermOp::Add) return {1, 0};
  const Spacing left = spacingOf(operands[0]);
  const Spacing right = spacingOf(operands[1]);
  return {std::gcd(left.first, right.first), left.second + right.second};
}

} // namespace

Value Store::oneOf(uint64_t choice, const Value& first, const Value& second) {
  Value pointer = externalPointer(objects_[first.object].buffer.name);
  if (isStrict()) {
    Object& either = objects_[pointer.object];
    either.standsFor = {first.object, second.object};
    either.choice = choice;
    either.standsForStart = first.term.value() == 0 && second.term.value() == 0;
  }
  return pointer;
}

/// `plans[i].in` is not `plans[j].out`, and neither is any other member that is known.
Value Store::anyElementOf(const State& state, const Value& address, const std::string& name) {
  const Spacing own = spacingOf(address.term);
  const auto mayBeOwn = [&](Spacing other) {
    const int64_t step = std::gcd(own.first, other.first);
    return step == 0 || (own.second - other.second) % step == 0;
  };
  auto& unknown = unknownElements_[address.object];
  if (!unknown.contains(own)) unknown[own] = externalPointer(name).object;
  Value pointer = externalPointer(name);
  Object& any = objects_[pointer.object];
  any.choice = pointer.object;
  for (const auto& [spacing, elements] : unknown)
    if (mayBeOwn(spacing)) any.standsFor.push_back(elements);
  for (const auto& [offset, element] : contentsOf(state, address.object).cells)
    if (element.isAddress() && mayBeOwn({0, offset})) any.standsFor.push_back(element.object);
  work_ += any.standsFor.size();
  return pointer;
}

bool Store::mayOverlap(ObjectId first, ObjectId second) const {
  constexpr size_t kMostPairs = 10'000;
  llvm::SetVector<std::pair<ObjectId, ObjectId>> pairs;
  const auto add = [&](ObjectId a, ObjectId b) {
    if (a != kNullObject && b != kNullObject) pairs.insert(std::minmax(a, b));
  };
  add(first, second);
  for (size_t next = 0; next < pairs.size(); ++next) {
    const auto [older, newer] = pairs[next];
    if (older == newer || next == kMostPairs) return true;
    const Object& a = objects_[older];
    const Object& b = objects_[newer];
    if (b.standsFor.empty())
      for (const ObjectId each : a.standsFor)
        add(each, newer);
    for (const auto [index, each] : llvm::enumerate(b.standsFor))
      add(a.choice == b.choice && index < a.standsFor.size() ? a.standsFor[index] : older, each);
  }
  return false;
}

/// Null if no allocation is in sight. Any number if they differ, or if one is made anew in each turn.
Term Store::lengthOfChoice(ObjectId chosen) {
  llvm::SetVector<ObjectId> all;
  all.insert(chosen);
  Term length;
  bool areAlike = true;
  ObjectId oldestChoice = chosen;
  ObjectId newestBuffer = kNullObject;
  for (size_t next = 0; next < all.size(); ++next) {
    const ObjectId id = all[next];
    const Object& object = objects_[id];
    all.insert_range(object.standsFor);
    if (!object.standsFor.empty()) {
      areAlike &= object.standsForStart;
      oldestChoice = std::min(oldestChoice, id);
    } else if (id != kNullObject) {
      if (!length) length = object.buffer.bytes;
      areAlike &= object.buffer.bytes && length.sameAs(object.buffer.bytes);
      newestBuffer = std::max(newestBuffer, id);
    }
  }
  return !length || (areAlike && newestBuffer < oldestChoice)
             ? length
             : newSymbol("a length", 64, SymbolOrigin::Opaque);
}

void Store::settleChoices(Launch& launch) {
  llvm::SmallVector<BufferPointer*> pointers;
  for (ArgumentField& field : launch.arguments)
    if (field.pointer.buffer) pointers.push_back(&field.pointer);
  for (const BufferPointer* pointer : pointers)
    if (Term& bytes = model_.buffers[*pointer->buffer].bytes; !bytes)
      bytes = lengthOfChoice(publishers_.at(*pointer->buffer));
  llvm::IntEqClasses overlapping(pointers.size());
  std::set<unsigned> leaders;
  for (const auto [index, pointer] : llvm::enumerate(pointers))
    for (const auto [earlier, other] : llvm::enumerate(llvm::ArrayRef(pointers).take_front(index))) {
      if (pointer->buffer == other->buffer)
        overlapping.join(index, earlier);
      else if (mayOverlap(publishers_.at(*pointer->buffer), publishers_.at(*other->buffer)))
        leaders.insert(overlapping.join(index, earlier));
    }
  std::map<unsigned, BufferPointer> joined;
  for (const unsigned leader : leaders)
    joined.try_emplace(overlapping.findLeader(leader), publish(externalPointer("")));
  for (const auto [index, pointer] : llvm::enumerate(pointers))
    if (const auto common = joined.find(overlapping.findLeader(index)); common != joined.end())
      *pointer = {common->second.buffer, newSymbol("an offset", 64, SymbolOrigin::Opaque)};
}

} // namespace cudalint
