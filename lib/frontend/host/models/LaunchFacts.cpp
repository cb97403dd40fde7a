#include "frontend/host/models/LaunchFacts.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

namespace cudalint {
namespace {

// In operations, not counting names, constants and the launch's own values.
constexpr size_t kMostOperations = 300;
constexpr size_t kLongestKeptFact = 24;

struct Fact {
  size_t index = 0;
  size_t operations = 0;
  SymbolSet symbols;
};

/// What a launch's sizes and arguments are made of.
struct OwnValues {
  SymbolSet symbols;
  std::unordered_set<uint64_t> parts;

  void add(const Term& term) {
    term.forEachPart([&](const Term& part) {
      parts.insert(part.hash());
      if (part.op() == TermOp::Symbol) symbols.insert(part.symbolId());
    });
  }
};

OwnValues ownValuesOf(const Launch& launch, llvm::ArrayRef<Buffer> buffers) {
  OwnValues own;
  own.add(launch.sharedBytes);
  for (const Term& size : llvm::concat<const Term>(launch.grid, launch.block))
    own.add(size);
  for (const ArgumentField& field : launch.arguments) {
    own.add(field.value);
    own.add(field.pointer.offset);
    if (field.pointer.buffer) own.add(buffers[*field.pointer.buffer].bytes);
  }
  return own;
}

/// `count % 4 == 0` is short, however long the count is.
Fact describe(size_t index, const Term& term, const OwnValues& own) {
  Fact fact{index};
  term.forEachPart([&](const Term& part) {
    if (part.op() == TermOp::Symbol)
      fact.symbols.insert(part.symbolId());
    else if (part.op() != TermOp::Named && !part.value() && !own.parts.contains(part.hash()))
      ++fact.operations;
  });
  return fact;
}

size_t operationsLinkedTo(const SymbolSet& own, llvm::ArrayRef<Fact> facts) {
  llvm::EquivalenceClasses<SymbolId> linked;
  const auto link = [&](const SymbolSet& symbols) {
    for (const SymbolId symbol : symbols)
      linked.unionSets(*symbols.begin(), symbol);
  };
  link(own);
  for (const Fact& fact : facts)
    link(fact.symbols);
  size_t operations = 0;
  for (const Fact& fact : facts)
    if (!own.empty() && !fact.symbols.empty() && linked.isEquivalent(*own.begin(), *fact.symbols.begin()))
      operations += fact.operations;
  return operations;
}

} // namespace

bool trimFacts(Launch& launch, llvm::ArrayRef<Buffer> buffers) {
  const OwnValues own = ownValuesOf(launch, buffers);
  std::vector<Fact> facts;
  for (const auto [index, term] : llvm::enumerate(launch.facts))
    facts.push_back(describe(index, term, own));
  if (operationsLinkedTo(own.symbols, facts) <= kMostOperations) return false;

  std::erase_if(facts, [&](const Fact& fact) {
    return fact.operations > kLongestKeptFact ||
           !llvm::all_of(fact.symbols, [&](SymbolId symbol) { return own.symbols.contains(symbol); });
  });
  std::ranges::stable_sort(facts, {}, &Fact::operations);
  std::vector<Term> kept;
  size_t operations = 0;
  for (const Fact& fact : facts) {
    operations += fact.operations;
    if (operations <= kMostOperations) kept.push_back(launch.facts[fact.index]);
  }
  launch.facts = std::move(kept);
  launch.isUncertain = true;
  return true;
}

} // namespace cudalint
