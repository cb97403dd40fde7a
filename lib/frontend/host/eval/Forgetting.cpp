// What a strict model gives up, where code is not followed or a loop goes on.
#include "frontend/host/eval/Store.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

llvm::iterator_range<Store::FirstReads::const_iterator> Store::firstReadsOf(ObjectId object,
                                                                            const Contents& contents) const {
  return {firstReads_.lower_bound({object, contents.generation, 0}),
          firstReads_.lower_bound({object, contents.generation + 1, 0})};
}

void Store::forgetIf(State& state, llvm::function_ref<bool(const Object&)> isAffected) {
  std::vector<ObjectId> known = state.objects.changedFrom({});
  for (const auto& place : llvm::make_first_range(firstReads_))
    if (const ObjectId id = std::get<0>(place);
        !state.objects.find(id) && (known.empty() || known.back() != id))
      known.push_back(id);
  work_ += (known.size() + firstReads_.size()) / 4;
  for (const ObjectId id : known)
    if (const Object& object = objects_[id]; !object.isFixed && !object.isReadOnly && isAffected(object))
      forget(state, id);
}

void Store::forgetShared(State& state) {
  forgetIf(state,
           [](const Object& object) { return object.isExposed || object.isExternal || object.variable; });
}

void Store::forgetReached(State& state, const Value& value, bool keepsFirst) {
  llvm::SetVector<ObjectId> reached;
  const auto reach = [&](const Value& pointer) {
    if (pointer.isAddress()) reached.insert(pointer.object);
  };
  reach(value);
  const size_t kept = keepsFirst ? reached.size() : 0;
  for (const Value::Member& member : value.members)
    reach(member.value);
  for (size_t next = 0; next < reached.size(); ++next) {
    const ObjectId id = reached[next];
    reached.insert_range(objects_[id].standsFor);
    const Contents& contents = contentsOf(state, id);
    work_ += contents.cells.size();
    llvm::for_each(llvm::make_second_range(contents.cells), reach);
    llvm::for_each(llvm::make_second_range(firstReadsOf(id, contents)), reach);
  }
  for (const ObjectId id : llvm::drop_begin(reached, kept))
    if (!objects_[id].isFixed && !objects_[id].isReadOnly) forget(state, id);
}

bool Store::widenCell(State& head, std::pair<ObjectId, int64_t> place, const Value& later,
                      Widening& widening) {
  Value& cell = edit(head, place.first).cells[place.second];
  const bool isNew = widening.cells.insert(place).second;
  const std::string& name = objects_[place.first].buffer.name;
  if (cell.kind == Value::Kind::Pointer && later.kind == Value::Kind::Pointer) {
    if (Object& object = objects_[cell.object]; !isNew && object.choice == widening.loop) {
      object.standsFor.back() = later.object;
      object.standsForStart &= later.term.value() == 0;
      return false;
    }
    if (cell.object != later.object) {
      expose(head, cell);
      expose(head, later);
      cell = oneOf(widening.loop, cell, later);
      return true;
    }
    if (!isNew) return false;
    cell = {.kind = Value::Kind::Pointer,
            .term = newSymbol(name, 64, SymbolOrigin::Opaque),
            .object = cell.object,
            .isPresent = newSymbol("", 1, SymbolOrigin::Opaque)};
    return true;
  }
  if (cell.isInteger()) {
    // It is a size if it starts as one, and each turn makes one of it.
    const bool isSize = later.isInteger() && isMadeOfSizes(later.term, model_.symbols) &&
                        isMadeOfSizes(cell.term, model_.symbols);
    if (isNew) cell = Value::integer(newSymbol(name, cell.term.bits(), SymbolOrigin::Opaque));
    return std::exchange(model_.symbols[cell.term.symbolId()].isComputed, !isSize) == isSize || isNew;
  }
  expose(head, cell);
  return std::exchange(cell, {}).kind != Value::Kind::Unknown;
}

bool Store::widen(State& head, const State& after, Widening& widening) {
  bool hasChanged = false;
  for (const ObjectId id : after.objects.changedFrom(head.objects)) {
    // Of an object that the turn has made or first met, nothing was known at the head.
    if (id >= widening.firstNew || objects_[id].isFixed) continue;
    const Contents before = contentsOf(head, id);
    const Contents& later = contentsOf(after, id);
    work_ += before.cells.size() + later.cells.size();
    bool changesUnwritten = before.generation != later.generation;
    for (const int64_t offset : llvm::make_first_range(later.cells))
      changesUnwritten |= !before.cells.contains(offset);
    if (changesUnwritten && !firstReadsOf(id, before).empty() && widening.objects.insert(id).second) {
      edit(head, id).generation = ++generations_;
      hasChanged = true;
    }
    for (const auto& [offset, value] : before.cells) {
      const auto found = later.cells.find(offset);
      const Value next = found == later.cells.end() ? Value{} : found->second;
      if (next.hash() != value.hash()) hasChanged |= widenCell(head, {id, offset}, next, widening);
    }
  }
  return hasChanged;
}

} // namespace cudalint
