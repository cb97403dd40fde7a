#pragma once

#include "analysis/execute/PreparedKernel.h"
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

/// One launch as numbers: all that both threads of a question share.
class ProofLaunch {
public:
  ProofLaunch(const PreparedKernel& prepared, const IsolatedLaunch& given, uint64_t budget);

  const Target& targetOf(const llvm::Value* pointer);
  /// Whether the kernel may write any of it.
  bool isWritten(const Target& target) const;
  /// Whether all threads of a block have the same value in the same turns.
  bool isUniform(const llvm::Value* value);
  /// Whether each way from a block to its post-dominator keeps to one turn of the loop around both.
  bool staysInTurn(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;
  /// Numbers things in the order in which they are met, so that questions are the same in each run.
  uint64_t idOf(const void* thing) { return ids_.try_emplace(thing, ids_.size()).first->second; }
  /// False once the launch has had its share of the solver's work.
  bool isImpossible(Claim claim);
  bool isExhausted() const;

  const PreparedKernel& kernel;
  Integers integers;
  Words words{integers};
  std::array<Number, kAxes> grid;
  std::array<Number, kAxes> block;
  /// By slot: an integer, or how many bytes into its buffer a pointer is.
  std::vector<Number> slots;
  /// By slot, for a pointer.
  std::vector<Claim> isNull;
  /// What the host and the GPU guarantee.
  Claim facts;
  std::vector<const llvm::Instruction*> assertions;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> assumptions;

private:
  Number numberOf(const Term& term);
  Number numberOfSymbol(const Term& symbol);
  void bindShape(const IsolatedLaunch& given);
  void bindSlots();

  uint64_t budget_;
  const IsolatedLaunch isolated_;
  LaunchCase case_;
  llvm::DenseMap<const void*, std::pair<Term, Number>> terms_;
  std::map<const llvm::Value*, Target> targets_;
  std::vector<const Target*> written_;
  llvm::DenseMap<const llvm::Value*, bool> uniform_;
  llvm::DenseMap<const void*, uint64_t> ids_;
};

} // namespace cudalint
