#pragma once

#include "analysis/scenarios/Scenarios.h"
#include "analysis/symbolic/Summaries.h"

namespace cudalint {

Summaries summariesOf(const KernelFacts& facts, const LaunchCase& launchCase);

/// Turns conditions on one thread into queries under a launch's facts, and their models into scenarios.
class Questions {
public:
  /// Which of the launch's symbols a model may move.
  enum class Freedom : uint8_t {
    /// Only those that the program's user types.
    Inputs,
    /// All, so long as sizes stay positive and the block keeps its shape.
    Sensible,
    Any,
  };

  Questions(const KernelFacts& facts, const LaunchCase& launchCase);

  Summaries& summaries() { return summaries_; }
  Query queryFor(llvm::ArrayRef<Term> conditions, const Scenario& base, Freedom freedom) const;
  /// Only the parts of a condition that speak of nothing but the thread and the turns. Few enough to try them
  /// all.
  Query localPartOf(const Term& condition) const;
  bool mentions(const Term& term, SummaryVariable::Kind kind) const;

  /// `base`, changed as a model of `conditions` says. Nothing if the GPU would refuse that launch.
  std::optional<Scenario> scenarioFor(const SymbolValues& model, llvm::ArrayRef<Term> conditions,
                                      const Scenario& base) const;

private:
  Domain domainOf(SymbolId symbol, const Scenario& base, Freedom freedom) const;
  void chooseLoad(AccessId load, int64_t value, Steering& steering) const;

  const KernelFacts& facts_;
  const LaunchCase& case_;
  Summaries summaries_;
  /// The host's facts, and that the GPU accepts the launch; each with its symbols.
  std::vector<std::pair<Term, SymbolSet>> background_;
};

} // namespace cudalint
