#pragma once

#include "frontend/host/eval/Machine.h"

namespace cudalint {

/// Writes down the events of one run, each with the place, conditions and loops at which it happens.
class EventLog {
public:
  explicit EventLog(HostMachine& machine) : machine_(machine) {}

  /// The caller fills in what is particular to the kind.
  HostEvent& record(EventKind kind, const clang::Expr& site);
  HostEvent& recordAllocation(const Value& allocation, const clang::Expr& site);
  /// An unknown call or lost code, which have no place. A run of like ones is one event.
  void recordUnseen(EventKind kind);
  /// A read, a write or an escape. Variables have none, and a run of like ones is one event.
  void recordAccess(EventKind kind, const Value& address, const clang::Expr& site,
                    llvm::StringRef function = {});
  /// Of very many, only the first and the last, which makes the run uncertain.
  std::vector<Term> factsToKeep(llvm::ArrayRef<Term> facts);

  void addStream(const Value& handle, StreamKind kind) { streams_[handle.object] = kind; }
  /// The operand may be null.
  Stream streamOf(const Value& handle, const clang::Expr* operand);
  void putInStream(HostEvent& work, const Value& handle, const clang::Expr* operand);
  /// Notes what stream the work could have gone into instead.
  void noteDefaultStream(HostEvent& work) const;

  /// The program knows a texture by a number.
  void addTexture(const Term& number, const Value& texture) { textures_[number.symbolId()] = texture; }
  Value textureOf(const Term& number) const;

  unsigned gpuEvents() const { return gpuEvents_; }
  HostTrace finish(const clang::FunctionDecl& entry);

private:
  HostMachine& machine_;
  std::vector<HostEvent> events_;
  /// The last host access recorded for each object since the last call of the runtime.
  std::map<ObjectId, std::tuple<EventKind, size_t, bool>> lastAccess_;
  /// By the call and its callers.
  std::map<std::pair<const clang::Expr*, std::vector<Position>>, Value> lastAllocations_;
  std::map<ObjectId, StreamKind> streams_;
  std::map<SymbolId, Value> textures_;
  unsigned gpuEvents_ = 0;
};

} // namespace cudalint
