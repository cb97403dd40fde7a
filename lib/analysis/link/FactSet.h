#pragma once

#include "model/host/Host.h"
#include "solver/Solver.h"

namespace cudalint {

/// The conditions that bear on some symbols, and ways to meet them.
class FactSet {
public:
  FactSet() = default;
  /// Keeps the facts that are connected to `symbols`, and adds their other symbols to that set.
  FactSet(llvm::ArrayRef<Term> facts, SymbolSet& symbols, SymbolSet boundedOutOfSight = {});

  std::vector<Term> terms() const;
  bool holdFor(const SymbolValues& values) const { return violationsOf(values) == 0; }

  /// Values near the wanted ones that satisfy every fact. Tries nearby and telling numbers first, then the
  /// solver, once.
  std::optional<SymbolValues> satisfyNear(const SymbolValues& wanted, Solver& solver);
  /// The solver has shown that no values satisfy them.
  bool areContradictory() const { return areContradictory_; }

  /// The largest value that a test of that symbol alone lets through, starting from values that satisfy it.
  std::optional<int64_t> statedBoundOf(SymbolId symbol, const SymbolValues& satisfying) const;

private:
  struct Fact {
    Term term;
    SymbolSet symbols;
    std::vector<int64_t> constants;
  };

  void dropFactsWithPrivateSymbols(std::vector<Fact>& facts, const SymbolSet& relevant);
  unsigned violationsOf(const SymbolValues& values) const;
  bool repair(SymbolValues& values) const;
  bool repairOne(const Fact& fact, SymbolValues& values) const;

  std::vector<Fact> facts_;
  /// A dropped fact bounds these by something unknown.
  SymbolSet boundedOutOfSight_;
  bool hasAskedSolver_ = false;
  bool areContradictory_ = false;
  std::optional<SymbolValues> solution_;
};

} // namespace cudalint
