#include "frontend/host/models/LaunchFacts.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

// In operations, not counting names and constants.
constexpr size_t kMostOperations = 300;
constexpr size_t kLongestKeptFact = 24;

struct Fact {
  size_t index = 0;
  size_t operations = 0;
  SymbolSet symbols;
};

Fact describe(size_t index, const Term& term) {
  Fact fact{index};
  term.forEachPart([&](const Term& part) {
    if (part.op() == TermOp::Symbol)
      fact.symbols.insert(part.symbolId());
    else if (part.op() != TermOp::Named && !part.value())
      ++fact.operations;
  });
  return fact;
}

SymbolSet ownSymbolsOf(const Launch& launch, llvm::ArrayRef<Buffer> buffers) {
  SymbolSet symbols = launch.sharedBytes.symbols();
  for (const Term& size : llvm::concat<const Term>(launch.grid, launch.block))
    size.collectSymbols(symbols);
  for (const ArgumentField& field : launch.arguments) {
    field.value.collectSymbols(symbols);
    field.pointer.offset.collectSymbols(symbols);
    if (field.pointer.buffer) buffers[*field.pointer.buffer].bytes.collectSymbols(symbols);
  }
  return symbols;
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
  std::vector<Fact> facts;
  for (const auto [index, term] : llvm::enumerate(launch.facts))
    facts.push_back(describe(index, term));
  const SymbolSet own = ownSymbolsOf(launch, buffers);
  if (operationsLinkedTo(own, facts) <= kMostOperations) return false;

  std::erase_if(facts, [&](const Fact& fact) {
    return fact.operations > kLongestKeptFact ||
           !llvm::all_of(fact.symbols, [&](SymbolId symbol) { return own.contains(symbol); });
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
