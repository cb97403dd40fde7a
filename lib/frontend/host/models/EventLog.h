#pragma once

#include "frontend/host/eval/Machine.h"

namespace cudalint {

/// Writes down the events of one run, each with the place, conditions and loops at which it happens.
class EventLog {
public:
  explicit EventLog(HostMachine& machine) : machine_(machine) {}

  /// The caller fills in what is particular to the kind.
  HostEvent& record(EventKind kind, const clang::Expr& site);
  /// A read, a write or an escape. Variables have none, and a run of like ones is one event.
  void recordAccess(EventKind kind, const Value& address, const clang::Expr& site,
                    llvm::StringRef function = {});
  /// Of very many, only the first and the last, which makes the run uncertain.
  std::vector<Term> factsToKeep(llvm::ArrayRef<Term> facts);

  /// Streams and CUDA's events.
  Value createHandle();
  /// Zero for the default stream, and for one that was not seen to be created.
  uint64_t streamOf(const Value& handle) const;
  /// Notes how far the trace has come, for a later wait on that event.
  void mark(const Value& handle);
  std::optional<size_t> markOf(const Value& handle) const;

  unsigned gpuEvents() const { return gpuEvents_; }
  HostTrace finish();

private:
  HostMachine& machine_;
  std::vector<HostEvent> events_;
  /// The last host access recorded for each object since the last call of the runtime.
  std::map<ObjectId, std::tuple<EventKind, size_t, bool>> lastAccess_;
  std::map<ObjectId, std::optional<size_t>> handles_;
  unsigned gpuEvents_ = 0;
};

} // namespace cudalint
