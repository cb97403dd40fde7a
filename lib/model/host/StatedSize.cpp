#include "model/host/StatedSize.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace cudalint {
namespace {

/// The value as it was before it was cut to fit a variable, so that no wrap can meet a bound.
Term meantBy(const Term& variable) {
  const Term core = variable.core();
  return core.resized(64, true);
}

void addFacts(const StatedSize& size, const Term& value, std::vector<Term>& facts) {
  const auto add = [&](const Term& fact) {
    if (llvm::none_of(facts, [&](const Term& known) { return known.sameAs(fact); })) facts.push_back(fact);
  };
  const auto number = [](int64_t given) { return Term::constant(given, 64); };
  if (size.least) add(~Term::binary(TermOp::SLess, value, number(*size.least)));
  if (size.most) add(~Term::binary(TermOp::SLess, number(*size.most), value));
  if (size.multipleOf)
    add(Term::binary(TermOp::Equal, Term::binary(TermOp::SRem, value, number(*size.multipleOf)), number(0)));
}

} // namespace

bool isNamed(llvm::StringRef function, llvm::StringRef pattern) {
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return function == pattern || (glob && (glob->match(function) || glob->match(function.split('<').first)));
}

std::vector<StatedSize> sizesStatedFor(llvm::ArrayRef<std::string> functions,
                                       llvm::ArrayRef<StatedSize> sizes) {
  std::vector<StatedSize> stated;
  llvm::copy_if(sizes, std::back_inserter(stated), [&](const StatedSize& size) {
    return llvm::any_of(functions,
                        [&](const std::string& function) { return isNamed(function, size.scope); });
  });
  return stated;
}

std::vector<Term> factsFrom(llvm::ArrayRef<StatedSize> sizes, llvm::ArrayRef<Term> terms,
                            llvm::MutableArrayRef<Symbol> symbols) {
  std::vector<Term> facts;
  const auto apply = [&](const Term& part) {
    if (part.value() || (part.op() != TermOp::Named && part.op() != TermOp::Symbol)) return;
    const std::string& name = part.op() == TermOp::Named ? part.name() : symbols[part.symbolId()].name;
    for (const StatedSize& size : sizes) {
      if (size.name != name) continue;
      addFacts(size, meantBy(part), facts);
      if (size.most && part.core().op() == TermOp::Symbol)
        symbols[part.core().symbolId()].hasStatedRange = true;
    }
  };
  for (const Term& term : sizes.empty() ? llvm::ArrayRef<Term>() : terms)
    term.forEachPart(apply);
  return facts;
}

} // namespace cudalint
