// The host's memory: objects made of scalar cells at byte offsets. Both arms of a branch run on copies of one
// State, which are then merged into terms that select by the condition.
#pragma once

#include "frontend/host/eval/State.h"
#include "model/host/Host.h"

#include <clang/AST/ASTContext.h>

#include <deque>
#include <map>
#include <set>

namespace cudalint {

struct Object {
  Buffer buffer;
  /// Not a variable: what the host reads and writes in it is an event.
  bool isHeap = false;
  /// It held values before the code that is being followed began.
  bool isExternal = false;
  /// The entry point got a pointer to it as an argument.
  bool isParameter = false;
  /// Its address has gone where the evaluator loses sight of it, so that an unknown pointer may point to it.
  bool isExposed = false;
  /// Code that is not followed changes neither it nor what it points to, as with `argv`.
  bool isReadOnly = false;
  /// A local variable or a parameter of pointer type.
  bool isLocalPointer = false;
  /// The characters that it holds, if it is a word of a known command line.
  std::optional<std::string> text;
  /// For a variable with static storage.
  const clang::VarDecl* variable = nullptr;
  /// How many of the user's functions had run unseen when it was last written.
  unsigned writtenAfter = 0;
  /// For a strict model: it holds its initial value for good.
  bool isFixed = false;
  /// For a strict model: it is one of these. Objects with the same `choice` pick the same place in their
  /// lists.
  llvm::SmallVector<ObjectId, 2> standsFor;
  uint64_t choice = 0;
  /// It is the start of whichever it is.
  bool standsForStart = false;
  /// Its place in the model, once something there refers to it.
  std::optional<BufferId> published;

  /// Nothing is known of where it lies, so it may be any exposed object.
  bool isUnidentified() const { return isExternal && !isParameter && !variable; }
  /// A local with room for one pointer, which the evaluator keeps track of.
  bool isPrivatePointer() const {
    return !isHeap && !isExposed && !variable && buffer.bytes.value() == sizeof(void*);
  }
};

/// An integer that one turn of a loop moves by a constant, whatever it was.
struct Stride {
  ObjectId object = kNullObject;
  int64_t offset = 0;
  Term step;
};

/// What has been given up so far of the state at the head of a loop.
struct Widening {
  uint64_t loop = 0;
  /// Objects from here on were made in the turn that was run last.
  ObjectId firstNew = 0;
  std::set<std::pair<ObjectId, int64_t>> cells;
  /// Their unwritten cells read as anything.
  std::set<ObjectId> objects;
};

class Store {
public:
  Store(const clang::ASTContext& context, HostModel& model);

  bool isStrict() const { return model_.isStrict; }
  ObjectId nextObject() const { return objects_.size(); }

  Value create(Object object);
  Object& operator[](ObjectId id) { return objects_[id]; }
  BufferPointer publish(const Value& pointer);

  Term newSymbol(std::string name, unsigned bits, SymbolOrigin origin, std::optional<int64_t> usual = {});
  /// The first variable to hold a symbol gives it its name.
  Term named(const Term& term, const std::string& name);
  /// Any value of that type: symbols for its integers, and external objects behind its pointers.
  Value unknown(clang::QualType type, const std::string& name, SymbolOrigin origin = SymbolOrigin::Opaque);

  Value load(const State& state, const Value& address, clang::QualType type, const std::string& name);
  void store(State& state, const Value& address, const Value& value, clang::QualType type);
  /// Marks what the value points to, and what that points to in turn.
  void expose(const State& state, const Value& value);
  /// The same for a kernel's argument, whose buffer does not count as kept.
  void lend(const State& state, const Value& value);
  /// Equal for equal contents.
  uint64_t versionOf(const State& state, ObjectId object);
  /// Forgets what an object holds.
  void forget(State& state, ObjectId object);
  /// Forgets the array that the pointer points into; the whole object, if that is not known.
  void forgetArray(State& state, const Value& element);
  /// Forgets each cell of `state` that differs from `earlier`. Returns how many integers that loses.
  unsigned forgetChanges(State& state, const State& earlier);
  std::vector<Stride> stridesBetween(const State& before, const State& after);
  /// Sets the integer to what it was at `entry`, moved by that many turns.
  void advance(State& state, const State& entry, const Stride& stride, const Term& turns);
  /// Where a value that was read in may have replaced another, the earlier one stands for both.
  void restoreInputs(State& state, const State& earlier);
  /// Forgets the integers within a value of that type, and returns how many it knew.
  unsigned forgetIntegers(State& state, const Value& address, clang::QualType type);
  /// Forgets the integers of the variables that the pointers within a value, or behind it, lead to.
  void forgetLinkedVariables(State& state, const Value& value);

  // For a strict model, in Forgetting.cpp and Overlaps.cpp.
  void forgetIf(State& state, llvm::function_ref<bool(const Object&)> isAffected);
  /// All that code can get to without being handed it.
  void forgetShared(State& state);
  /// What the value points to, unless it `keepsFirst`, and what that points to in turn.
  void forgetReached(State& state, const Value& value, bool keepsFirst = false);
  /// Loosens `head` so that it stands for `after` too. False if it did already.
  bool widen(State& head, const State& after, Widening& widening);
  /// Gives the arguments that may point into one object a common buffer, at any offsets, and those that may
  /// point into several what is known of its length.
  void settleChoices(Launch& launch);

  /// Leaves the union of both in `first`, and returns the condition under which `first` was the one.
  Term merge(State& first, const State& second);
  Value merge(const Term& condition, const Value& ifTrue, const Value& ifFalse);

  /// The cells that have been read, copied or merged so far.
  uint64_t work() const { return work_; }

private:
  using FirstReads = std::map<std::tuple<ObjectId, unsigned, uint64_t>, Value>;

  /// Visits what the value points to, and goes on from each object for which `isNew` is true.
  void forEachReached(const State& state, const Value& value, llvm::function_ref<bool(Object&)> isNew);
  void keep(const State& state, const Value& value);
  static const Contents& contentsOf(const State& state, ObjectId object);
  llvm::iterator_range<FirstReads::const_iterator> firstReadsOf(ObjectId object,
                                                                const Contents& contents) const;
  Contents withCellsReadFor(const Contents& other, ObjectId object, Contents own) const;
  Value oneOf(uint64_t choice, const Value& first, const Value& second);
  Term lengthOfChoice(ObjectId chosen);
  Value anyElementOf(const State& state, const Value& address, const std::string& name);
  bool mayOverlap(ObjectId first, ObjectId second) const;
  bool widenCell(State& head, std::pair<ObjectId, int64_t> place, const Value& later, Widening& widening);
  Contents& edit(State& state, ObjectId object);
  unsigned forgetIntegersBetween(State& state, ObjectId object, int64_t begin, int64_t end);
  Value loadScalar(const State& state, const Value& address, clang::QualType type, const std::string& name);
  Value externalPointer(const std::string& name, SymbolOrigin origin = SymbolOrigin::Opaque);
  std::shared_ptr<Contents> mergeContents(const Term& condition, ObjectId object, const Contents& ifTrue,
                                          const Contents& ifFalse);
  std::optional<Value> asDefaultedInput(const Term& condition, const Value& given, const Value& fallback);

  const clang::ASTContext& context_;
  HostModel& model_;
  std::deque<Object> objects_;
  /// What unwritten cells have been read as, by object, generation and offset.
  FirstReads firstReads_;
  std::map<BufferId, ObjectId> publishers_;
  /// One object stands for the unknown pointers of an array that lie at one step and offset.
  std::map<ObjectId, std::map<std::pair<int64_t, int64_t>, ObjectId>> unknownElements_;
  unsigned generations_ = 0;
  uint64_t work_ = 0;
  SymbolSet justDefaulted_;
};

} // namespace cudalint
