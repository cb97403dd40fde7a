#pragma once

#include "frontend/host/eval/Environment.h"
#include "frontend/host/eval/Path.h"
#include "frontend/host/eval/Stack.h"

namespace cudalint {

/// The store as the current path sees it, with objects and values named after the source.
class HostMemory {
public:
  HostMemory(const LinkedUnits& units, Store& store, HostPath& path, HostStack& stack);

  void setObserver(MemoryObserver& observer) { observer_ = &observer; }

  Object& objectAt(const Value& address) { return store_[address.object]; }
  Value newVariable(const std::string& name, clang::QualType type, const Position& position = {});
  Value temporaryHolding(const Value& value, clang::QualType type);
  Value allocate(BufferKind kind, const Value& bytes, const clang::Expr& site);
  /// Ends a variable's life.
  void release(const Value& address);

  /// The program's own accesses, which the observer sees.
  Value read(const Value& address, const clang::Expr& place);
  void write(const Value& address, const Value& value, const clang::Expr& place);

  Value load(const Value& address, clang::QualType type, const std::string& name = "");
  Value loadPointer(const Value& address, const std::string& name = "");
  void store(const Value& address, const Value& value, clang::QualType type);
  void storePointer(const Value& address, const Value& pointer);
  void forget(const Value& address);
  void expose(const Value& value) { store_.expose(path_.state(), value); }
  /// One of the user's functions ran, and was not followed.
  void noteUnseenFunction() { ++unseenFunctions_; }

  /// Any value that the expression could have.
  Value unknown(const clang::Expr& expression);
  /// The first variable to hold a number or a buffer gives it its name.
  Value labelled(Value value, const std::string& name);

private:
  bool mayHaveBeenSet(const Object& object) const;

  const LinkedUnits& units_;
  const clang::ASTContext& context_;
  Store& store_;
  HostPath& path_;
  HostStack& stack_;
  MemoryObserver* observer_ = nullptr;
  unsigned unseenFunctions_ = 0;
};

} // namespace cudalint
