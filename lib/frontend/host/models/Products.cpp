#include "frontend/host/models/Products.h"

#include "frontend/index/Spelling.h"

namespace cudalint {
namespace {

/// Enough for the first turns of a loop, and the one that stands for the rest.
constexpr unsigned kMostProductsPerSite = 8;
constexpr unsigned kDeepestProduct = 40;

bool hasSizeOf(const Term& term) {
  bool found = false;
  term.forEachPart(
      [&](const Term& part) { found |= part.op() == TermOp::Named && part.name() == kSizeOfName; });
  return found;
}

} // namespace

void ProductLog::note(const Term& product, const clang::Expr& site) {
  if (product.op() != TermOp::Mul || product.depth() > kDeepestProduct) return;
  if (product.value()) {
    const SymbolValues none;
    TermEvaluator evaluate(none);
    if (product.bits() == 32 ? llvm::isInt<32>(evaluate.signedValue(product.operands()[0]) *
                                               evaluate.signedValue(product.operands()[1]))
                             : llvm::isUInt<31>(*product.value()))
      return;
  }
  written_.try_emplace(product.identity(), Written{product, &site, machine_.stack.functionNames()});
  if (product.bits() == 64 && !product.operands()[0].value() && !product.operands()[1].value() &&
      !hasSizeOf(product))
    wideProducts_.insert(product.symbols());
}

/// Goes down through what keeps a number's magnitude, to the outermost product that is cut to 32 bits.
void ProductLog::search(const Term& term, uint64_t scale, bool isNarrow, const HostProduct& use) {
  if (!term || term.operands().empty() || !searched_.insert(term.identity()).second) return;
  if (const auto found = written_.find(term.identity()); isNarrow && found != written_.end()) {
    const clang::Expr& site = *found->second.site;
    if (++counts_[&site] > kMostProductsPerSite) return;
    ParsedUnit& unit = machine_.units.of(site);
    HostProduct& product = model_.narrowProducts.emplace_back(use);
    product.term = term;
    product.bytesPerUnit = scale;
    product.range = rangeOf(site.getSourceRange(), unit);
    product.text = briefTextOf(site, unit);
    product.functions = found->second.functions;
    if (term.bits() == 32) product.isSigned = site.getType()->isSignedIntegerType();
    SymbolSet sizes = term.symbols();
    std::erase_if(sizes, [&](SymbolId id) { return model_.symbols[id].name == kTurnName; });
    product.isWideElsewhere =
        term.bits() == 32 && sizes.size() > 1 && llvm::any_of(wideProducts_, [&](const SymbolSet& wide) {
          return std::ranges::includes(wide, sizes);
        });
    return;
  }
  HostProduct inner = use;
  switch (term.op()) {
  case TermOp::SExt:
  case TermOp::ZExt:
    inner.isSigned = term.op() == TermOp::SExt;
    return search(term.operands()[0], scale, term.operands()[0].bits() == 32, inner);
  case TermOp::Mul:
    for (const unsigned side : {0, 1})
      search(term.operands()[side], scale * term.operands()[1 - side].value().value_or(1), isNarrow, use);
    return;
  case TermOp::Named:
  case TermOp::Trunc:
  case TermOp::Add:
    for (const Term& operand : term.operands())
      search(operand, scale, isNarrow, use);
    return;
  default: return;
  }
}

void ProductLog::finish(const HostTrace& trace) {
  if (written_.empty()) return;
  const auto add = [&](const BufferPointer& pointer, const Term& bytes, const std::vector<Term>& facts) {
    if (!pointer.buffer) return;
    const Buffer& buffer = model_.buffers[*pointer.buffer];
    const HostProduct use{.buffer = *pointer.buffer, .facts = facts, .isUncertain = trace.isUncertain};
    for (const Term& term : {pointer.offset, bytes, buffer.bytes})
      search(term, 1, false, use);
  };
  for (const HostEvent& event : trace.events)
    if (event.kind == EventKind::Allocate || event.isTransfer())
      for (const BufferPointer& pointer : {event.target, event.source})
        add(pointer, event.bytes, event.facts);
  for (const Launch& launch : llvm::drop_begin(model_.launches, firstLaunch_))
    for (const ArgumentField& field : launch.arguments)
      add(field.pointer, {}, launch.facts);
}

} // namespace cudalint
