#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/prove/TurnLimits.h"
#include "analysis/prove/Uniformity.h"
#include "analysis/prove/Verdicts.h"
#include "analysis/prove/Words.h"
#include "analysis/scenarios/LaunchCase.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

/// The memory that a pointer may point into.
struct Target {
  /// Equal for pointers into the same memory. Empty if nothing is known of it.
  llvm::SmallVector<const void*, 1> objects;
  MemorySpace space = MemorySpace::Global;
  /// For a single one: what the kernel calls it, and its size if that is known.
  std::string name;
  std::optional<Number> bytes;
  /// The argument that it is reached through.
  std::optional<unsigned> slot;
  bool mayBeNull = false;

  bool mayOverlap(const Target& other) const;
};

using Assumptions = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

/// One launch as numbers: all that both threads of a question share.
class ProofLaunch {
public:
  ProofLaunch(const PreparedKernel& prepared, const IsolatedLaunch& given);

  const Target& targetOf(const llvm::Value* pointer);
  /// See Forwarding.h.
  const llvm::Value* forwardedValueOf(const llvm::LoadInst& load);
  /// The instructions that may write any of it.
  llvm::SmallVector<const llvm::Instruction*> writersOf(const Target& target) const;
  bool isWritten(const Target& target) const;
  /// One that is loaded, and was taken for fixed, though this launch lets the kernel write it; or null.
  const Slot* overwrittenSlot();
  /// Whether each way from a block to its post-dominator keeps to one turn of the loop around both.
  bool staysInTurn(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;
  /// Numbers things in the order in which they are met, so that questions are the same in each run.
  uint64_t idOf(const void* thing) { return ids_.try_emplace(thing, ids_.size()).first->second; }
  /// Takes the solver's work for `task` out of `budget`.
  void spend(uint64_t& budget, llvm::function_ref<void()> task);
  /// False once that budget is used up.
  bool isImpossible(Claim claim);
  /// With that reason, unless the budget is to blame.
  Failure failure(std::string reason, std::vector<SiteId> sites) const;

  const PreparedKernel& kernel;
  Integers integers;
  Words words{integers};
  Uniformity uniformity{*this};
  TurnLimits turnLimits{*this};
  std::array<Number, kAxes> grid;
  std::array<Number, kAxes> block;
  /// By slot: an integer, or how many bytes into its buffer a pointer is.
  std::vector<Number> slots;
  /// By slot, for a pointer.
  std::vector<Claim> isNull;
  /// What the host and the GPU guarantee.
  Claim facts;
  std::vector<const llvm::Instruction*> assertions;
  /// Those by a value that all threads share, which is not zero once they have run.
  std::vector<const llvm::Instruction*> divisions;
  Assumptions assumptions;
  /// Without it, questions get only a quick try.
  bool isThorough = true;

private:
  Number numberOf(const Term& term);
  bool isTakenForSize(SymbolId symbol) const;
  Number numberOfSymbol(const Term& symbol);
  Target targetOfSlot(unsigned slot);
  Target targetOfObject(const llvm::Value& object);
  Target targetBehind(const llvm::LoadInst& load);
  void bindShape(const IsolatedLaunch& given);
  void bindSlots();

  uint64_t workLimit_ = 0;
  const IsolatedLaunch isolated_;
  LaunchCase case_;
  const SymbolSet mayBeNegative_;
  llvm::DenseMap<const void*, std::pair<Term, Number>> terms_;
  std::map<const llvm::Value*, Target> targets_;
  /// Where pointers are loaded from: an object's number, and an offset.
  std::set<std::pair<uint64_t, int64_t>> places_;
  std::vector<std::pair<const llvm::Instruction*, const Target*>> writers_;
  llvm::DenseMap<const void*, uint64_t> ids_;
};

} // namespace cudalint
