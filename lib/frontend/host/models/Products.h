#pragma once

#include "frontend/host/eval/Machine.h"

namespace cudalint {

/// Remembers where each product was written, in order to tell which of those in 32 bits size or place the
/// GPU's memory.
class ProductLog {
public:
  ProductLog(HostMachine& machine, HostModel& model)
      : machine_(machine), model_(model), firstLaunch_(model.launches.size()) {}

  void note(const Term& product, const clang::Expr& site);
  /// Adds those of this run to the model.
  void finish(const HostTrace& trace);

private:
  struct Written {
    Term term;
    const clang::Expr* site = nullptr;
    std::vector<std::string> functions;
  };

  void search(const Term& term, uint64_t scale, bool isNarrow, const HostProduct& use);

  HostMachine& machine_;
  HostModel& model_;
  size_t firstLaunch_;
  llvm::DenseMap<const void*, Written> written_;
  /// The sets of symbols that are multiplied with each other in 64 bits, and not for the sake of a `sizeof`.
  std::set<SymbolSet> wideProducts_;
  llvm::DenseSet<const void*> searched_;
  llvm::DenseMap<const clang::Expr*, unsigned> counts_;
};

} // namespace cudalint
