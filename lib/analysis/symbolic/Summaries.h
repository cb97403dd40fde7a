// Each access as a guard and an offset, and each branch as a condition, in terms over the launch's symbols,
// the thread and its block, the turns of loops and what is loaded. What cannot be expressed is a free
// variable, so the terms allow all that can happen and perhaps more: unsat is a proof, and a model must be
// confirmed by a run.
#pragma once

#include "analysis/symbolic/IrTerms.h"
#include "solver/Solver.h"

namespace cudalint {

struct SummaryVariable {
  enum class Kind : uint8_t {
    /// `index` is the axis.
    Thread,
    Block,
    /// `index` is the loop; it counts from 0.
    Turn,
    /// `index` is the load.
    Loaded,
    /// `index` is the slot of a pointer: whether it is null, and by how many elements it is misaligned.
    IsNull,
    Skew,
    /// Nothing in a run can be set to give it a value.
    Opaque,
  };

  Kind kind = Kind::Opaque;
  unsigned index = 0;
  Domain domain;
};

class Summaries : public IrTerms {
public:
  /// What the host passes for the pointer in a slot.
  enum class Pointer : uint8_t { Unknown, Null, NonNull, Allocated };

  /// The variables are numbered from `firstVariable`, after the launch's symbols.
  Summaries(const KernelFacts& facts, const Launch& launch, llvm::ArrayRef<Term> slots,
            std::vector<Pointer> pointers, SymbolId firstVariable);

  /// That a thread takes that successor of a branch.
  Term conditionToTake(const llvm::BranchInst& branch, unsigned successor);
  /// In bytes from the variable or the argument that the address starts from.
  Term offsetOf(const llvm::Value* address, const llvm::Value* object) { return of(address) - of(object); }
  Term turnOf(const llvm::Loop& loop);
  /// What a counter moves by in each turn.
  Term stepOf(const llvm::PHINode& counter);
  /// That the thread and the block lie within the launch, for those of them that are among `symbols`.
  std::vector<Term> placesWithin(const SymbolSet& symbols) const;

  /// Null for a symbol of the launch.
  const SummaryVariable* variableOf(SymbolId symbol) const;
  /// `values`, with that thread in the first turn of each loop.
  SymbolValues valuesIn(const ThreadId& thread, SymbolValues values) const;

protected:
  Term translate(const llvm::Instruction& instruction) override;
  Term unknown(const llvm::Value& value) override;

private:
  Term variable(SummaryVariable::Kind kind, unsigned index, unsigned bits, Domain domain);
  Term ofLoopCarried(const llvm::PHINode& phi);
  Term ofAddress(const llvm::GEPOperator& address);
  Term ofLoad(const llvm::LoadInst& load);
  Term ofNullTest(const llvm::ICmpInst& test);
  std::optional<unsigned> slotBehind(const llvm::Value* pointer) const;

  std::vector<Pointer> pointers_;
  SymbolId firstVariable_;
  std::vector<SummaryVariable> variables_;
  std::map<std::pair<SummaryVariable::Kind, unsigned>, Term> named_;
  std::array<Term, kAxes> block_;
  std::array<Term, kAxes> grid_;
  llvm::DenseMap<std::pair<const llvm::Value*, const llvm::Type*>, Term> loaded_;
  uint64_t objects_ = 0;
};

} // namespace cudalint
