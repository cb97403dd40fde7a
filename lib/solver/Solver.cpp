#include "solver/Solver.h"

#include "model/Invariant.h"
#include "solver/Intervals.h"
#include "solver/LocalSearch.h"
#include "solver/Z3.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// About a tenth of a second.
constexpr uint64_t kZ3UnitsPerQuery = 150'000;
/// Starting Z3 takes as long as this much of its work.
constexpr uint64_t kZ3UnitsToStart = 15'000;

bool satisfies(const SymbolValues& values, const Query& query) {
  TermEvaluator evaluate(values);
  return llvm::all_of(query.conditions, [&](const Term& condition) { return evaluate(condition) != 0; });
}

/// Z3 gives any model, however far-fetched; each symbol that can goes back to the value that was wanted.
void pullNear(SymbolValues& model, const Query& query) {
  for (const auto& [symbol, wanted] : query.near) {
    const auto domain = query.domains.find(symbol);
    const int64_t found = model[symbol];
    if (found == wanted || (domain != query.domains.end() &&
                            (wanted < domain->second.lowest || wanted > domain->second.highest)))
      continue;
    model[symbol] = wanted;
    if (!satisfies(model, query)) model[symbol] = found;
  }
}

} // namespace

SolverWork& SolverWork::operator+=(const SolverWork& other) {
  return *this = {queries + other.queries, searched + other.searched, z3Queries + other.z3Queries,
                  z3Units + other.z3Units};
}

Answer Solver::decideQuickly(const Query& query) {
  ++work_.queries;
  if (isRefutedByIntervals(query)) return {Answer::Kind::Unsat};
  Answer answer = searchLocally(query, work_.searched);
  checkInvariant(!answer.isSat() || satisfies(answer.model, query), "a model satisfies its query");
  return answer;
}

Answer Solver::decide(const Query& query) {
  Answer answer = decideQuickly(query);
  return answer.kind == Answer::Kind::Unknown ? decideWithZ3(query) : answer;
}

Answer Solver::decideWithZ3(const Query& query) {
  if (work_.z3Units >= z3Units_) return {};
  ++work_.z3Queries;
  work_.z3Units += kZ3UnitsToStart;
  Answer answer = askZ3(query, kZ3UnitsPerQuery, work_.z3Units);
  if (!answer.isSat()) return answer;
  // Z3 is not told everything, so its model may be none.
  if (!satisfies(answer.model, query)) return {};
  pullNear(answer.model, query);
  return answer;
}

} // namespace cudalint
