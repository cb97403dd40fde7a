// Where two paths meet.
#include "frontend/host/eval/Store.h"

namespace cudalint {
namespace {

/// In cells.
constexpr unsigned kWorkPerMergedObject = 8;

Term conjunctionOf(llvm::ArrayRef<Term> facts) {
  Term all = Term::boolean(true);
  for (const Term& fact : facts)
    all = all & fact;
  return all;
}

/// `a && b` leaves two facts on one side of a branch, and its negation as one fact on the other.
bool negates(const Term& condition, llvm::ArrayRef<Term> facts) {
  State opposite;
  opposite.assume(~condition);
  return std::ranges::equal(opposite.facts, facts, &Term::sameAs);
}

constexpr unsigned kDeepestPresence = 12;

} // namespace

// `argc > 1 ? atoi(argv[1]) : 1000` is one input with a default.
std::optional<Value> Store::asDefaultedInput(const Term& condition, const Value& given,
                                             const Value& fallback) {
  const Term input = given.term.core();
  if (isStrict() || input.op() != TermOp::Symbol || !fallback.term.value()) return std::nullopt;
  SymbolSet tested;
  condition.collectSymbols(tested);
  Symbol& symbol = model_.symbols[input.symbolId()];
  const bool isReadUnderCondition = !tested.empty() && *tested.rbegin() < input.symbolId();
  const bool isSize = symbol.origin == SymbolOrigin::Input || *fallback.term.signedValue() > 0;
  if (!isReadUnderCondition || !isSize || symbol.origin == SymbolOrigin::Parameter) return std::nullopt;
  if (!symbol.usual) symbol.usual = fallback.term.signedValue();
  justDefaulted_.insert(input.symbolId());
  return given;
}

Value Store::merge(const Term& condition, const Value& ifTrue, const Value& ifFalse) {
  if (ifTrue.hash() == ifFalse.hash()) return ifTrue;
  const auto isNull = [](const Value& value) {
    return value.kind == Value::Kind::Pointer && !value.isAddress();
  };
  if (isNull(ifTrue) || isNull(ifFalse)) {
    Value pointer = isNull(ifTrue) ? ifFalse : ifTrue;
    // An allocation that is made on demand is taken to be there; what the caller gave may be optional.
    if (pointer.isAddress() && (isStrict() || objects_[pointer.object].buffer.kind == BufferKind::Unknown) &&
        condition.depth() < kDeepestPresence) {
      const Term chosen = isNull(ifTrue) ? ~condition : condition;
      pointer.isPresent = pointer.isPresent ? chosen & pointer.isPresent : chosen;
    } else if (isStrict()) {
      if (!pointer.isAddress()) return {};
      pointer.isPresent = newSymbol("", 1, SymbolOrigin::Opaque);
    }
    return pointer;
  }
  if (ifTrue.object != ifFalse.object || ifTrue.kind != ifFalse.kind) {
    expose({}, ifTrue);
    expose({}, ifFalse);
  }
  if (ifTrue.kind != ifFalse.kind || (ifTrue.term && ifTrue.term.bits() != ifFalse.term.bits())) return {};
  Value merged = ifTrue;
  switch (ifTrue.kind) {
  case Value::Kind::Unknown: break;
  case Value::Kind::Integer:
    if (std::optional<Value> input = asDefaultedInput(condition, ifTrue, ifFalse)) return *input;
    if (std::optional<Value> input = asDefaultedInput(condition, ifFalse, ifTrue)) return *input;
    [[fallthrough]];
  case Value::Kind::Real:
  case Value::Kind::Pointer:
    if (ifTrue.object != ifFalse.object) return oneOf(condition.hash(), ifTrue, ifFalse);
    if (ifTrue.array != ifFalse.array) merged.array = {};
    if (!ifTrue.isPresent.sameAs(ifFalse.isPresent))
      merged.isPresent = isStrict() ? newSymbol("", 1, SymbolOrigin::Opaque) : Term();
    merged.term = Term::select(condition, ifTrue.term, ifFalse.term);
    if (merged.term.depth() >= kDeepestHostTerm) return {};
    break;
  case Value::Kind::Function:
    for (FunctionChoice& choice : merged.functions)
      choice.condition = condition & choice.condition;
    for (const FunctionChoice& choice : ifFalse.functions) {
      const Term chosen = ~condition & choice.condition;
      const auto same = std::ranges::find(merged.functions, choice.function, &FunctionChoice::function);
      if (same == merged.functions.end())
        merged.functions.push_back({chosen, choice.function});
      else
        same->condition = same->condition | chosen;
    }
    break;
  case Value::Kind::Aggregate:
    for (Value::Member& member : merged.members)
      member.value = merge(condition, member.value, ifFalse.memberAt(member.offset));
    break;
  }
  return merged;
}

/// A cell that only one arm writes holds, in the other, what it has been read as.
Contents Store::withCellsReadFor(const Contents& other, ObjectId object, Contents own) const {
  for (const int64_t offset : llvm::make_first_range(other.cells))
    if (const auto read = firstReads_.find({object, own.generation, Term::constant(offset, 64).hash()});
        read != firstReads_.end())
      own.cells.try_emplace(offset, read->second);
  return own;
}

std::shared_ptr<Contents> Store::mergeContents(const Term& condition, ObjectId object, const Contents& ifTrue,
                                               const Contents& ifFalse) {
  auto merged = std::make_shared<Contents>();
  work_ += kWorkPerMergedObject + ifTrue.cells.size() + ifFalse.cells.size();
  merged->generation = ifTrue.generation == ifFalse.generation ? ifTrue.generation : ++generations_;
  // A variable that only one arm sets is presumably used only where that arm ran.
  const bool keepsOneSided = (isStrict() ? objects_[object].isFixed : !objects_[object].isExternal) &&
                             ifTrue.generation == ifFalse.generation;
  bool hasDropped = false;
  for (const auto& [offset, value] : ifTrue.cells) {
    const auto other = ifFalse.cells.find(offset);
    if (other != ifFalse.cells.end())
      merged->cells[offset] = merge(condition, value, other->second);
    else if (keepsOneSided)
      merged->cells[offset] = value;
    else
      hasDropped = true;
  }
  if (keepsOneSided) merged->cells.insert(ifFalse.cells.begin(), ifFalse.cells.end());
  std::erase_if(merged->cells, [](const auto& cell) { return cell.second.kind == Value::Kind::Unknown; });
  if (isStrict() ? merged->cells.size() < std::max(ifTrue.cells.size(), ifFalse.cells.size())
                 : hasDropped && !objects_[object].isExternal)
    merged->generation = ++generations_;
  return merged;
}

Term Store::merge(State& first, const State& second) {
  if (!first.isLive || !second.isLive) {
    const bool keepsFirst = first.isLive;
    if (!keepsFirst && (second.isLive || !first.abandonedFor)) first = second;
    return Term::boolean(keepsFirst);
  }
  const size_t common =
      std::ranges::mismatch(first.facts, second.facts, &Term::sameAs).in1 - first.facts.begin();
  const std::vector<Term> onlyFirst(first.facts.begin() + common, first.facts.end());
  const llvm::ArrayRef<Term> onlySecond = llvm::ArrayRef(second.facts).drop_front(common);
  const bool splitCleanly = !onlyFirst.empty() && !onlySecond.empty() && onlyFirst[0].sameAs(~onlySecond[0]);
  Term condition = splitCleanly        ? onlyFirst[0]
                   : onlyFirst.empty() ? ~conjunctionOf(onlySecond)
                                       : conjunctionOf(onlyFirst);

  justDefaulted_.clear();
  std::vector<ObjectId> changed = second.objects.changedFrom(first.objects);
  if (isStrict())
    for (const ObjectId id : first.objects.changedFrom(second.objects))
      if (!second.objects.find(id) && !objects_[id].isFixed &&
          (objects_[id].isExternal || objects_[id].isHeap || objects_[id].isExposed))
        changed.push_back(id);
  for (const ObjectId id : changed) {
    const Contents& own = contentsOf(first, id);
    const Contents& other = contentsOf(second, id);
    std::shared_ptr<Contents> merged =
        isStrict()
            ? mergeContents(condition, id, withCellsReadFor(other, id, own), withCellsReadFor(own, id, other))
            : mergeContents(condition, id, own, other);
    first.objects.slotOf(id) = std::move(merged);
  }
  std::erase_if(first.claims, [&](unsigned claim) { return !llvm::binary_search(second.claims, claim); });
  work_ += onlyFirst.size() + onlySecond.size();

  first.facts.resize(common);
  const Term ownFacts = conjunctionOf(onlyFirst);
  const Term otherFacts = conjunctionOf(onlySecond);
  if (!negates(ownFacts, onlySecond) && !negates(otherFacts, onlyFirst)) first.assume(ownFacts | otherFacts);
  for (const Term& fact : llvm::concat<const Term>(onlyFirst, onlySecond)) {
    SymbolSet tested;
    if (!justDefaulted_.empty()) fact.collectSymbols(tested);
    if (llvm::any_of(tested, [&](SymbolId id) { return justDefaulted_.contains(id); })) first.assume(fact);
  }
  return condition;
}

} // namespace cudalint
