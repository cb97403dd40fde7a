// Decides whether conditions can hold together. Intervals and a local search settle most questions in
// microseconds, and Z3 gets the rest. "No" and "don't know" are different answers, and work is counted, never
// timed, so that results are the same on every machine.
#pragma once

#include "model/terms/Term.h"

#include <vector>

namespace cudalint {

/// Signed, with both ends included.
struct Domain {
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
};

struct Query {
  /// One bit wide each.
  std::vector<Term> conditions;
  /// A symbol without one takes any value of its width.
  std::map<SymbolId, Domain> domains;
  /// A model should stay close to these. A symbol without one starts at 1.
  SymbolValues near;
  /// How many terms the local search may evaluate.
  uint64_t searchLimit = 300'000;
};

struct Answer {
  enum class Kind : uint8_t { Sat, Unsat, Unknown };

  Kind kind = Kind::Unknown;
  /// If sat: `near`, with the values that make the conditions hold.
  SymbolValues model;

  bool isSat() const { return kind == Kind::Sat; }
  bool isUnsat() const { return kind == Kind::Unsat; }
};

struct SolverWork {
  uint64_t queries = 0;
  /// Terms evaluated by the search, and Z3's own measure of its work.
  uint64_t searched = 0;
  uint64_t z3Queries = 0;
  uint64_t z3Units = 0;

  SolverWork& operator+=(const SolverWork& other);
};

class Solver {
public:
  /// Once Z3 has done `z3Units` of work, what needs it is unknown.
  explicit Solver(uint64_t z3Units) : z3Units_(z3Units) {}

  /// Without Z3, for a question that is not worth its time.
  Answer decideQuickly(const Query& query);
  Answer decide(const Query& query);
  /// For a question on which the quick ways are known to fail.
  Answer decideWithZ3(const Query& query);

  const SolverWork& work() const { return work_; }

private:
  uint64_t z3Units_;
  SolverWork work_;
};

} // namespace cudalint
