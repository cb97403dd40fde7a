#include "analysis/host/HostOverflows.h"

#include "analysis/link/FactSet.h"
#include "analysis/link/Growth.h"
#include "analysis/link/Values.h"

namespace cudalint {
namespace {

constexpr int64_t kFirstSize = 16;

std::optional<HostOverflow> overflowOf(const HostProduct& product, std::vector<Symbol>& table,
                                       llvm::ArrayRef<StatedSize> stated) {
  const double limit = limitOf(product.isSigned);
  if (limit * static_cast<double>(product.bytesPerUnit) > kMoreThanAnyCard / 2) return std::nullopt;
  const SymbolSet own = product.term.symbols();
  for (const SymbolId id : own)
    table[id].hasStatedRange = false;
  std::vector<Term> conditions = factsFrom(sizesStatedFor(product.functions, stated), product.term, table);
  llvm::append_range(conditions, product.facts);
  SymbolSet connected = own;
  FactSet facts(conditions, connected);

  SymbolValues wanted;
  SymbolSet sizes;
  for (const SymbolId id : connected) {
    const Symbol& symbol = table[id];
    wanted[id] = symbol.usual.value_or(symbol.bits > 8 ? kFirstSize : 1);
    if (own.contains(id) && symbol.bits > 8 && (!symbol.usual || symbol.origin == SymbolOrigin::Input) &&
        symbol.name != kTurnName)
      sizes.insert(id);
    if (symbol.name == kTurnName) wanted[id] = 1;
  }
  Solver solver(0);
  const std::optional<SymbolValues> start = facts.satisfyNear(wanted, solver);
  if (!start) return std::nullopt;
  const auto measure = [&](const SymbolValues& values) -> std::optional<double> {
    TermEvaluator evaluate(values);
    const double value = product.term.bits() == 64 ? static_cast<double>(evaluate.signedValue(product.term))
                                                   : exactValueOf(product.term, product.isSigned, evaluate);
    return facts.holdFor(values) ? std::optional(value) : std::nullopt;
  };

  SymbolValues bounds = *start;
  const bool isStated = llvm::all_of(sizes, [&](SymbolId id) {
    const std::optional<int64_t> bound = facts.statedBoundOf(id, *start);
    if (bound) bounds[id] = *bound;
    return bound && *bound < INT32_MAX / 2 && table[id].hasStatedRange;
  });
  const std::optional<SymbolValues> values = growPast(limit, isStated ? bounds : *start, sizes, measure);
  if (!values) return std::nullopt;

  HostOverflow overflow{.value = static_cast<uint64_t>(*measure(*values)),
                        .values = describeValues(own, *values, table)};
  const bool isCertain = isStated && llvm::all_of(own, [&](SymbolId id) { return sizes.contains(id); });
  // A count that fits 32 bits and is only tripled or so has the limit of any `int` code.
  const bool isOfWideSizes =
      llvm::any_of(sizes, [&](SymbolId id) { return table[id].isWide; }) &&
      (product.term.bits() == 64 ||
       llvm::none_of(product.term.operands(), [](const Term& factor) { return factor.value(); }) ||
       llvm::any_of(product.term.operands(),
                    [](const Term& factor) { return factor.core().op() == TermOp::Mul; }));
  overflow.showsLimit = !isCertain && !product.isWideElsewhere && !isOfWideSizes;
  if (!isCertain)
    overflow.premises.push_back({Premise::Kind::ChosenSize, "it takes sizes such as " + overflow.values});
  else if (product.isUncertain)
    overflow.premises.push_back({Premise::Kind::UnfollowedCode, "some host code could not be followed"});
  return overflow;
}

} // namespace

std::vector<HostOverflow> findHostOverflows(const HostModel& host, llvm::ArrayRef<StatedSize> sizes) {
  std::map<Position, HostOverflow> byPlace;
  std::vector<Symbol> table = host.narrowProducts.empty() ? std::vector<Symbol>() : host.symbols;
  for (const auto [index, product] : llvm::enumerate(host.narrowProducts)) {
    const auto known = byPlace.find(product.range.begin);
    if (known != byPlace.end() && !known->second.showsLimit) continue;
    if (std::optional<HostOverflow> overflow = overflowOf(product, table, sizes)) {
      overflow->product = index;
      byPlace[product.range.begin] = std::move(*overflow);
    }
  }
  return {llvm::make_second_range(byPlace).begin(), llvm::make_second_range(byPlace).end()};
}

} // namespace cudalint
