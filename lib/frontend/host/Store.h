// The host's memory: objects made of scalar cells at byte offsets. Both arms of a branch run on copies of one
// State, which are then merged into terms that select by the condition.
#pragma once

#include "frontend/host/Value.h"
#include "model/Host.h"

#include <clang/AST/ASTContext.h>

#include <deque>
#include <map>

namespace cudalint {

struct Object {
  Buffer buffer;
  /// Not a variable: what the host reads and writes in it is an event.
  bool isHeap = false;
  /// It held values before the code that is being followed began.
  bool isExternal = false;
  /// A stream or an event that was seen to be created.
  bool isStream = false;
  /// Its place in the model, once something there refers to it.
  std::optional<BufferId> published;
};

struct Contents {
  std::map<int64_t, Value> cells;
  /// Cells that were never written read the same for as long as this stays.
  unsigned generation = 0;
};

struct State {
  bool isLive = true;
  std::vector<Term> facts;
  std::map<ObjectId, std::shared_ptr<const Contents>> objects;

  void assume(const Term& condition);
};

class Store {
public:
  Store(const clang::ASTContext& context, HostModel& model);

  Value create(Object object);
  Object& operator[](ObjectId id) { return objects_[id]; }
  BufferPointer publish(const Value& pointer);

  Term newSymbol(std::string name, unsigned bits, SymbolOrigin origin, std::optional<int64_t> usual = {});
  /// Any value of that type: symbols for its integers, and external objects behind its pointers.
  Value unknown(clang::QualType type, const std::string& name, SymbolOrigin origin = SymbolOrigin::Opaque);

  Value load(const State& state, const Value& address, clang::QualType type, const std::string& name);
  void store(State& state, const Value& address, const Value& value, clang::QualType type);
  /// Forgets what an object holds.
  void forget(State& state, ObjectId object);
  /// Forgets each cell of `state` that differs from `earlier`. Returns how many integers that loses.
  unsigned forgetChanges(State& state, const State& earlier);

  /// Leaves the union of both in `first`, and returns the condition under which `first` was the one.
  Term merge(State& first, const State& second);
  Value merge(const Term& condition, const Value& ifTrue, const Value& ifFalse);

private:
  Contents& edit(State& state, ObjectId object);
  Value loadScalar(const State& state, const Value& address, clang::QualType type, const std::string& name);
  Value externalPointer(const std::string& name);
  std::shared_ptr<const Contents> mergeContents(const Term& condition, ObjectId object,
                                                const Contents& ifTrue, const Contents& ifFalse);
  std::optional<Value> asDefaultedInput(const Term& condition, const Value& given, const Value& fallback);

  const clang::ASTContext& context_;
  HostModel& model_;
  std::deque<Object> objects_;
  /// What unwritten cells have been read as, by object, generation and offset.
  std::map<std::tuple<ObjectId, unsigned, uint64_t>, Value> firstReads_;
  unsigned generations_ = 0;
  SymbolSet justDefaulted_;
};

} // namespace cudalint
