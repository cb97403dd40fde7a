#include "frontend/host/eval/Store.h"

#include "frontend/host/Layout.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

/// Unlike `size_t` and `long`, these are chosen for their width.
bool isInt64(clang::QualType type) {
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias;
       alias = alias->desugar()->getAs<clang::TypedefType>())
    if (alias->getDecl()->getName() == "int64_t") return true;
  return type->isSpecificBuiltinType(clang::BuiltinType::LongLong);
}

bool fits(const Value& value, clang::QualType type, const clang::ASTContext& context) {
  if (type->isIntegralOrEnumerationType())
    return value.isInteger() && value.term.bits() == context.getIntWidth(type);
  if (type->isRealFloatingType())
    return value.kind == Value::Kind::Real || value.kind == Value::Kind::Unknown;
  return value.kind == Value::Kind::Pointer || value.kind == Value::Kind::Function;
}

bool isComposite(clang::QualType type) { return type->isRecordType() || type->isArrayType(); }

bool isChoiceOfInputs(const Term& term, const HostModel& model) {
  // Each case of an option parser adds a choice; the bound keeps shared operands from being visited for long.
  constexpr unsigned kMostChoices = 256;
  llvm::SmallVector<Term> pending{term};
  for (unsigned visited = 0; !pending.empty() && visited < kMostChoices; ++visited) {
    const Term part = pending.pop_back_val().core();
    if (part.op() == TermOp::Select)
      pending.append({part.operands()[1], part.operands()[2]});
    else if (part.op() != TermOp::Symbol || model.symbols[part.symbolId()].origin != SymbolOrigin::Input)
      return false;
  }
  return pending.empty();
}

} // namespace

const Contents& Store::contentsOf(const State& state, ObjectId object) {
  static const Contents kUntouched;
  const Contents* found = state.objects.find(object);
  return found ? *found : kUntouched;
}

Store::Store(const clang::ASTContext& context, HostModel& model)
    : context_(context), model_(model), objects_(1) {}

Value Store::create(Object object) {
  objects_.push_back(std::move(object));
  return Value::pointer(objects_.size() - 1);
}

BufferPointer Store::publish(const Value& pointer) {
  if (!pointer.isAddress()) return {};
  Object& object = objects_[pointer.object];
  if (!object.published) {
    object.published = model_.buffers.size();
    model_.buffers.emplace_back();
    publishers_[*object.published] = pointer.object;
  }
  model_.buffers[*object.published] = object.buffer;
  return {object.published, pointer.term};
}

Term Store::newSymbol(std::string name, unsigned bits, SymbolOrigin origin, std::optional<int64_t> usual) {
  // Portable code keeps the warp's size in a field of its own, whatever fills it in.
  if (llvm::StringRef(name).ends_with_insensitive("warp_size") ||
      llvm::StringRef(name).ends_with_insensitive("warpsize"))
    usual = 32;
  model_.symbols.push_back({std::move(name), bits, origin, usual});
  return Term::symbol(model_.symbols.size() - 1, bits);
}

Term Store::named(const Term& term, const std::string& name) {
  if (const Term core = term.core(); core.op() == TermOp::Symbol) {
    std::string& symbolName = model_.symbols[core.symbolId()].name;
    if (symbolName.empty() ||
        (symbolName.back() == ')' && variableNameOf(term, model_.symbols) == symbolName))
      symbolName = name;
  }
  return term.named(name);
}

Value Store::externalPointer(const std::string& name, SymbolOrigin origin) {
  return create({.buffer = {.name = name},
                 .isHeap = true,
                 .isExternal = true,
                 .isParameter = origin != SymbolOrigin::Opaque});
}

void Store::forEachReached(const State& state, const Value& value, llvm::function_ref<bool(Object&)> isNew) {
  for (llvm::SmallVector<const Value*> pending{&value}; !pending.empty();) {
    const Value& part = *pending.pop_back_val();
    for (const Value::Member& member : part.members)
      pending.push_back(&member.value);
    if (!part.isAddress() || !isNew(objects_[part.object])) continue;
    for (const auto& [offset, cell] : contentsOf(state, part.object).cells)
      pending.push_back(&cell);
  }
}

void Store::keep(const State& state, const Value& value) {
  forEachReached(state, value, [&](Object& object) {
    if (object.published) model_.buffers[*object.published].isKept = true;
    return !std::exchange(object.buffer.isKept, true);
  });
}

void Store::lend(const State& state, const Value& value) {
  forEachReached(state, value, [](Object& object) { return !std::exchange(object.isExposed, true); });
}

void Store::expose(const State& state, const Value& value) {
  lend(state, value);
  keep(state, value);
}

uint64_t Store::versionOf(const State& state, ObjectId object) {
  const Contents& contents = contentsOf(state, object);
  work_ += contents.cells.size();
  uint64_t version = contents.generation;
  for (const auto& [offset, cell] : contents.cells)
    version = llvm::stable_hash_combine(version, offset, cell.hash());
  return version;
}

Value Store::unknown(clang::QualType type, const std::string& name, SymbolOrigin origin) {
  if (type.isNull() || type->isDependentType()) return {};
  ++work_;
  if (type->isIntegralOrEnumerationType() && context_.getIntWidth(type) <= 64) {
    const Term symbol = newSymbol(name, context_.getIntWidth(type), origin);
    model_.symbols.back().isWide = symbol.bits() == 64 && (origin == SymbolOrigin::Parameter ||
                                                           (origin == SymbolOrigin::Opaque && isInt64(type)));
    return Value::integer(symbol);
  }
  if (type->isPointerType() || type->isReferenceType()) return externalPointer(name, origin);
  if (!isComposite(type)) return {};
  Value aggregate{.kind = Value::Kind::Aggregate};
  for (const ScalarMember& scalar : scalarsOf(type, context_))
    aggregate.members.push_back({scalar.offset, unknown(scalar.type, name + scalar.path, origin)});
  return aggregate;
}

Value Store::loadScalar(const State& state, const Value& address, clang::QualType type,
                        const std::string& name) {
  ++work_;
  const Contents& contents = contentsOf(state, address.object);
  // Stores to the object that it stands for pass it by.
  if (!objects_[address.object].standsFor.empty()) return unknown(type, name);
  if (isStrict() && type->isPointerType() && !address.term.value() && !objects_[address.object].isReadOnly)
    return anyElementOf(state, address, name);
  if (const std::optional<int64_t> offset = address.term.signedValue()) {
    if (const auto cell = contents.cells.find(*offset); cell != contents.cells.end())
      return fits(cell->second, type, context_) ? cell->second : unknown(type, name);
  } else if (!contents.cells.empty()) {
    return unknown(type, name);
  }
  const auto [first, isNew] =
      firstReads_.try_emplace({address.object, contents.generation, address.term.hash()});
  if (isNew || !fits(first->second, type, context_)) first->second = unknown(type, name);
  if (const Object& holder = objects_[address.object];
      isNew && first->second.isAddress() && holder.isLocalPointer && holder.buffer.allocatedAt.isValid() &&
      !holder.buffer.isKept && !state.objects.find(address.object)) {
    objects_[first->second.object].buffer.kind = BufferKind::Unassigned;
    objects_[first->second.object].buffer.allocatedAt = holder.buffer.allocatedAt;
  }
  if (first->second.isAddress())
    objects_[first->second.object].isReadOnly = objects_[address.object].isReadOnly;
  return first->second;
}

Value Store::load(const State& state, const Value& address, clang::QualType type, const std::string& name) {
  if (!address.isAddress() || type->isDependentType()) return unknown(type, name);
  if (!isComposite(type)) return loadScalar(state, address, type, name);
  Value aggregate{.kind = Value::Kind::Aggregate};
  for (const ScalarMember& scalar : scalarsOf(type, context_))
    aggregate.members.push_back(
        {scalar.offset, loadScalar(state, address.advanced(scalar.offset), scalar.type, name + scalar.path)});
  return aggregate;
}

Contents& Store::edit(State& state, ObjectId object) {
  std::shared_ptr<Contents>& slot = state.objects.slotOf(object);
  if (slot.use_count() != 1) {
    slot = slot ? std::make_shared<Contents>(*slot) : std::make_shared<Contents>();
    work_ += slot->cells.size();
  }
  return *slot;
}

void Store::store(State& state, const Value& address, const Value& value, clang::QualType type) {
  if (!address.isAddress() || !objects_[address.object].isPrivatePointer()) expose(state, value);
  if (isStrict() && (!address.isAddress() || objects_[address.object].isUnidentified()) &&
      !type->isRealFloatingType() && !type->isCharType())
    forgetShared(state);
  if (!address.isAddress()) return;
  if (!objects_[address.object].standsFor.empty()) forgetReached(state, address);
  if (const Object& holder = objects_[address.object]; !holder.isLocalPointer || holder.buffer.isKept)
    keep(state, value);
  const std::optional<int64_t> offset = address.term.signedValue();
  if (!offset) return forgetArray(state, address);
  Contents& contents = edit(state, address.object);
  auto first = contents.cells.lower_bound(*offset);
  // The members of a union overlap.
  if (const auto before = first == contents.cells.begin() ? first : std::prev(first);
      before != first && before->second.isInteger() &&
      before->first + before->second.term.bits() / 8 > *offset) {
    first = before;
    contents.generation = ++generations_;
  }
  contents.cells.erase(first, contents.cells.lower_bound(*offset + std::max(1U, byteSizeOf(type, context_))));
  if (isComposite(type)) {
    // A large aggregate holds only its first members.
    if (value.kind != Value::Kind::Aggregate ||
        (isStrict() && byteSizeOf(type, context_) > 8 * value.members.size()))
      contents.generation = ++generations_;
    for (const Value::Member& member : value.members)
      contents.cells[*offset + member.offset] = member.value;
  } else {
    const bool isUsable =
        value.kind != Value::Kind::Unknown && (!value.term || value.term.depth() < kDeepestHostTerm);
    contents.cells[*offset] = isUsable ? value : unknown(type, objects_[address.object].buffer.name);
  }
}

void Store::forget(State& state, ObjectId object) {
  if (object != kNullObject)
    state.objects.slotOf(object) = std::make_shared<Contents>(Contents{.generation = ++generations_});
}

void Store::forgetArray(State& state, const Value& element) {
  if (element.array.isEmpty()) return forget(state, element.object);
  Contents& contents = edit(state, element.object);
  contents.cells.erase(contents.cells.lower_bound(element.array.begin),
                       contents.cells.lower_bound(element.array.end));
  contents.generation = ++generations_;
}

unsigned Store::forgetChanges(State& state, const State& earlier) {
  unsigned integers = 0;
  for (const ObjectId id : state.objects.changedFrom(earlier.objects)) {
    const Contents& before = contentsOf(earlier, id);
    ++work_;
    if (objects_[id].isHeap && !objects_[id].isExternal) {
      forget(state, id);
      continue;
    }
    for (auto& [offset, value] : edit(state, id).cells) {
      const auto old = before.cells.find(offset);
      if (old == before.cells.end() || old->second.hash() == value.hash()) continue;
      // A value that was read in stays anything, however often it is read.
      if (value.isInteger() && value.term.core().op() == TermOp::Symbol) continue;
      integers += value.isInteger() ? 1 : 0;
      expose(earlier, old->second);
      expose(earlier, value);
      const std::string& name = objects_[id].buffer.name;
      if (value.isInteger())
        value = Value::integer(newSymbol(name, value.term.bits(), SymbolOrigin::Opaque));
      else if (value.kind != Value::Kind::Function)
        value = value.kind == Value::Kind::Pointer ? externalPointer(name) : Value{};
    }
  }
  return integers;
}

std::vector<Stride> Store::stridesBetween(const State& before, const State& after) {
  std::vector<Stride> strides;
  for (const ObjectId id : after.objects.changedFrom(before.objects)) {
    const Contents& earlier = contentsOf(before, id);
    for (const auto& [offset, value] : contentsOf(after, id).cells) {
      const auto old = earlier.cells.find(offset);
      if (old == earlier.cells.end() || !old->second.isInteger() || !value.isInteger() ||
          old->second.term.core().op() != TermOp::Symbol)
        continue;
      const Term sum = value.term.core();
      if (sum.op() == TermOp::Add && sum.operands()[0].core().sameAs(old->second.term.core()) &&
          sum.operands()[1].value())
        strides.push_back({id, offset, sum.operands()[1]});
    }
  }
  return strides;
}

void Store::advance(State& state, const State& entry, const Stride& stride, const Term& turns) {
  const std::map<int64_t, Value>& atEntry = contentsOf(entry, stride.object).cells;
  const auto start = atEntry.find(stride.offset);
  if (start == atEntry.end() || !start->second.isInteger() || start->second.term.bits() != stride.step.bits())
    return;
  const Term end = start->second.term + turns.resized(stride.step.bits(), false) * stride.step;
  if (end.depth() < kDeepestHostTerm) edit(state, stride.object).cells[stride.offset] = Value::integer(end);
}

void Store::restoreInputs(State& state, const State& earlier) {
  for (const ObjectId id : state.objects.changedFrom(earlier.objects)) {
    const Contents& before = contentsOf(earlier, id);
    for (auto& [offset, value] : edit(state, id).cells)
      if (const auto old = before.cells.find(offset);
          old != before.cells.end() && old->second.isInteger() && value.isInteger() &&
          old->second.term.core().op() == TermOp::Symbol && isChoiceOfInputs(old->second.term, model_) &&
          isChoiceOfInputs(value.term, model_))
        value = old->second;
  }
}

unsigned Store::forgetIntegersBetween(State& state, ObjectId object, int64_t begin, int64_t end) {
  if (!state.objects.find(object)) return 0;
  std::map<int64_t, Value>& cells = edit(state, object).cells;
  unsigned integers = 0;
  for (Value& value :
       llvm::make_second_range(llvm::make_range(cells.lower_bound(begin), cells.lower_bound(end)))) {
    if (!value.isInteger() || value.term.core().op() == TermOp::Symbol) continue;
    value = Value::integer(newSymbol(objects_[object].buffer.name, value.term.bits(), SymbolOrigin::Opaque));
    ++integers;
  }
  return integers;
}

unsigned Store::forgetIntegers(State& state, const Value& address, clang::QualType type) {
  const std::optional<int64_t> offset = address.isAddress() ? address.term.signedValue() : std::nullopt;
  return offset ? forgetIntegersBetween(state, address.object, *offset, *offset + byteSizeOf(type, context_))
                : 0;
}

void Store::forgetLinkedVariables(State& state, const Value& value) {
  llvm::SmallSetVector<ObjectId, 8> reached;
  const auto reach = [&](const Value& pointer) {
    if (pointer.isAddress() && !objects_[pointer.object].isExternal) reached.insert(pointer.object);
  };
  reach(value);
  const size_t firstLinked = reached.size();
  for (const Value::Member& member : value.members)
    reach(member.value);
  for (size_t visited = 0; visited < reached.size();) {
    const Contents& contents = contentsOf(state, reached[visited++]);
    work_ += contents.cells.size();
    for (const Value& cell : llvm::make_second_range(contents.cells))
      reach(cell);
  }
  for (const ObjectId id : llvm::drop_begin(reached, firstLinked))
    if (const Object& object = objects_[id];
        !object.isHeap && !(object.variable && object.variable->getType().isConstant(context_)))
      forgetIntegersBetween(state, id, 0, std::numeric_limits<int64_t>::max());
}

} // namespace cudalint
