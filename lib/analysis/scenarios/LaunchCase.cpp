#include "analysis/scenarios/LaunchCase.h"

#include "analysis/symbolic/IrTerms.h"
#include "gpu/Limits.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace cudalint {

namespace {

/// Leaves out those that only decide between two values.
SymbolSet magnitudeSymbolsOf(const Term& term) {
  SymbolSet symbols;
  llvm::SmallDenseSet<const void*, 16> seen;
  for (llvm::SmallVector<Term> pending{term}; !pending.empty();) {
    const Term part = pending.pop_back_val();
    if (!part || part.value() || !seen.insert(part.identity()).second) continue;
    if (part.op() == TermOp::Symbol) symbols.insert(part.symbolId());
    llvm::append_range(pending, part.operands().drop_front(part.op() == TermOp::Select ? 1 : 0));
  }
  return symbols;
}

/// A constant; or the first word of a tensor map that the host has made with only one box. On other paths
/// such a map is made elsewhere, as when a launcher keeps its maps from an earlier call.
Term constantIn(const Term& term) {
  if (!term || term.value()) return term;
  std::set<uint64_t> boxes;
  for (llvm::SmallVector<Term> pending{term}; !pending.empty() && pending.size() < 16;) {
    const Term part = pending.pop_back_val();
    if (!part) continue;
    if (isTensorMapWord(part.value().value_or(0))) boxes.insert(*part.value());
    if (part.core().op() == TermOp::Select) llvm::append_range(pending, part.core().operands().drop_front());
  }
  return boxes.size() == 1 ? Term::constant(*boxes.begin(), 64) : Term();
}

} // namespace

LaunchCase::LaunchCase(const KernelFacts& kernelFacts, const IsolatedLaunch& given, bool isGuess)
    : isolated(given), launch(*given.launch), symbols(given.symbols), isGuessed(isGuess) {
  if (const std::optional<Dim3>& stated = kernelFacts.lowered.cluster)
    for (unsigned axis = 0; axis < kAxes; ++axis)
      launch.cluster[axis] = Term::constant((*stated)[axis], 32);
  bindSlots(kernelFacts);
  closeUnreadAxes(kernelFacts);
  assignShapeRoles();
  findSpecialSizes(kernelFacts);
  gatherFacts(kernelFacts);
}

void LaunchCase::assign(const Term& term, SymbolRole role) {
  const SymbolSet magnitudes = magnitudeSymbolsOf(term);
  for (const SymbolId symbol : term.symbols())
    roles[symbol] = std::max(roles[symbol], magnitudes.contains(symbol) ? role : SymbolRole::Flag);
}

Term LaunchCase::termSetByHost(const Slot& slot) const {
  const SlotSource& source = *slot.source;
  const std::optional<BufferPointer> pointer = source.pointer ? slotPointers[*source.pointer] : std::nullopt;
  if (source.pointer && (!pointer || !pointer->buffer || !pointer->offset.value())) return {};
  const int64_t first = source.offset + (pointer ? *pointer->offset.signedValue() : 0);
  const int64_t end = first + slot.bits / 8;
  for (const KnownMemory& known : llvm::reverse(launch.memory)) {
    if (pointer ? known.buffer != pointer->buffer : known.variable != source.variable) continue;
    const std::optional<int64_t> start = known.offset.signedValue();
    const std::optional<int64_t> bytes = known.bytes.signedValue();
    if (start && (*start >= end || (bytes && *start + *bytes <= first))) continue;
    if (!known.isFill)
      return start == first && bytes == end - first ? known.value.resized(slot.bits, false) : Term();
    // A fill of unknown length that starts here is not shorter than one value.
    const bool holdsAll = start && (bytes ? *start <= first && *start + *bytes >= end : *start == first);
    constexpr uint64_t kEachByte = 0x0101010101010101;
    return holdsAll && known.value.value()
               ? Term::constant((*known.value.value() & 0xff) * kEachByte, slot.bits)
               : Term();
  }
  return {};
}

void LaunchCase::bindSlots(const KernelFacts& kernelFacts) {
  llvm::DenseMap<std::pair<unsigned, unsigned>, const ArgumentField*> fields;
  for (const ArgumentField& field : launch.arguments)
    fields.try_emplace({field.parameter, field.offset}, &field);
  for (const auto [index, slot, role] : llvm::enumerate(kernelFacts.lowered.slots, kernelFacts.slotRoles)) {
    const ArgumentField* given = slot.source ? nullptr : fields.lookup({slot.parameter, slot.offset});
    Term& term = slotTerms.emplace_back();
    std::optional<BufferPointer>& pointer = slotPointers.emplace_back();
    if (slot.kind == Slot::Kind::Pointer) {
      if (given && !given->value) pointer = given->pointer;
      if (!pointer || !pointer->buffer) continue;
      assign(pointer->offset, SymbolRole::Other);
      assign(bufferSizes.emplace_back(isolated.buffers[*pointer->buffer].bytes), SymbolRole::Size);
    } else if (slot.kind == Slot::Kind::Real) {
      if (given && given->isReal && given->value.value()) term = given->value;
    } else if (const Term fixed = role == SlotRole::Unused && kernelFacts.syncOperands.hasSlot(index)
                                      ? constantIn(slot.source ? termSetByHost(slot)
                                                   : given     ? given->value
                                                               : Term())
                                      : Term()) {
      term = fixed.resized(slot.bits, false);
    } else if (role != SlotRole::Unused || kernelFacts.assumesOfParameters) {
      if (given && given->value && !given->isReal) term = given->value.resized(slot.bits, false);
      if (slot.source) term = termSetByHost(slot);
      if (!term) {
        symbols.push_back({slot.name, slot.bits, SymbolOrigin::Opaque,
                           slot.source ? slot.source->initialValue : std::nullopt});
        term = Term::symbol(symbols.size() - 1, slot.bits);
      }
      assign(term, static_cast<SymbolRole>(role));
    }
  }
}

/// A caller's `dim3` extends only along the axes that the kernel reads.
void LaunchCase::closeUnreadAxes(const KernelFacts& kernelFacts) {
  const auto close = [&](std::array<Term, kAxes>& sizes, unsigned readAxes) {
    for (const auto [axis, size] : llvm::enumerate(sizes)) {
      const bool isRead = (readAxes >> axis & 1) != 0 || (axis == 0 && readAxes == 0);
      if (isRead || size.core().op() != TermOp::Symbol || roles.contains(size.core().symbolId())) continue;
      const Symbol& symbol = symbols[size.core().symbolId()];
      if (symbol.origin != SymbolOrigin::Input && !symbol.usual) size = Term::constant(1, size.bits());
    }
  };
  close(launch.block, kernelFacts.specials.threadAxes());
  close(launch.grid, kernelFacts.specials.blockAxes());
}

void LaunchCase::assignShapeRoles() {
  // What sets the block and nothing but the grid and the shared memory besides is no size of the problem.
  for (const Term& size : launch.block)
    for (const SymbolId symbol : magnitudeSymbolsOf(size))
      if (roles[symbol] != SymbolRole::Size || size.core().op() == TermOp::Symbol) {
        const bool isAlsoItems = roles[symbol] == SymbolRole::Size && launch.grid[0].value() == 1;
        roles[symbol] = isAlsoItems ? SymbolRole::Size : SymbolRole::BlockShape;
      }
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    covers[axis] = coverOf(launch.grid[axis], symbols);
    assign(launch.grid[axis], SymbolRole::Size);
    assign(launch.block[axis], SymbolRole::Flag);
    assign(launch.cluster[axis], SymbolRole::Flag);
    if (covers[axis])
      for (const SymbolId symbol : magnitudeSymbolsOf(covers[axis]->items))
        roles[symbol] = SymbolRole::Size;
  }
  assign(launch.sharedBytes, SymbolRole::Size);
  for (auto& [symbol, role] : roles)
    if (symbols[symbol].bits <= 8) role = SymbolRole::Flag;
  // In `int n = 0; if (file) file >> n;` the zero is a placeholder, and no default.
  SymbolSet tested;
  for (const Term& fact : launch.facts)
    fact.collectSymbols(tested);
  for (const SymbolId id : launch.grid[0].symbols())
    if (Symbol& symbol = symbols[id]; symbol.origin == SymbolOrigin::Input && symbol.usual == 0 &&
                                      symbol.name != kTurnName && !tested.contains(id))
      symbol.usual.reset();
}

void LaunchCase::gatherFacts(const KernelFacts& kernelFacts) {
  std::vector<Term> conditions = IrTerms(kernelFacts, launch, slotTerms).assumptions();
  llvm::append_range(conditions, launch.facts);
  std::vector<Term> named = bufferSizes;
  llvm::append_range(named, llvm::concat<const Term>(launch.grid, launch.block));
  named.push_back(launch.sharedBytes);
  for (const auto [slot, term] : llvm::zip(kernelFacts.lowered.slots, slotTerms))
    if (term) named.push_back(term.named(slot.name));
  statedFacts = factsFrom(isolated.hint.sizes, named, symbols);
  llvm::append_range(conditions, statedFacts);
  // A grid that its clusters do not divide is refused, and so says nothing of the kernel.
  for (const auto [size, cluster] : llvm::zip(launch.grid, launch.cluster))
    if (kernelFacts.usesCluster && !size.value() && cluster.value() > 1U)
      conditions.push_back(
          ~Term::binary(TermOp::URem, size, cluster.resized(size.bits(), false)).isNonZero());
  const auto keys = llvm::make_first_range(roles);
  SymbolSet relevant(keys.begin(), keys.end());
  // A test against a property of the device is a real limit, not a value to be chosen freely.
  for (const Term& condition : conditions)
    for (const SymbolId symbol : condition.symbols())
      if (symbols[symbol].origin == SymbolOrigin::Opaque && symbols[symbol].usual) relevant.insert(symbol);
  facts = FactSet(conditions, relevant, isolated.boundedOutOfSight);
  for (const SymbolId symbol : relevant)
    roles.try_emplace(symbol, SymbolRole::Other);
}

void LaunchCase::findSpecialSizes(const KernelFacts& kernelFacts) {
  IrTerms terms(kernelFacts, launch, slotTerms);
  const auto noteDivisors = [&](const Term& part) {
    if ((part.op() == TermOp::SDiv || part.op() == TermOp::UDiv) && !part.operands()[0].value())
      part.operands()[1].collectSymbols(divisors);
  };
  for (const Term& argument : slotTerms)
    argument.forEachPart(noteDivisors);
  for (const llvm::Instruction& instruction : llvm::instructions(kernelFacts.structure.function()))
    if (instruction.isIntDivRem() && !kernelFacts.dependences.of(&instruction).all.variesByThread())
      terms.of(&instruction).forEachPart(noteDivisors);

  for (const llvm::Instruction& instruction : llvm::instructions(kernelFacts.structure.function()))
    if (instruction.getOpcode() == llvm::Instruction::Sub &&
        primitiveOf(*withoutCasts(instruction.getOperand(1))) == Primitive::Parameter)
      terms.of(instruction.getOperand(1)).collectSymbols(margins);
  for (const Term& size : llvm::concat<const Term>(launch.grid, launch.block, bufferSizes))
    for (const SymbolId symbol : size.symbols())
      margins.erase(symbol);

  for (const llvm::Instruction& sum : llvm::instructions(kernelFacts.structure.function())) {
    if (sum.getOpcode() != llvm::Instruction::Add) continue;
    for (const unsigned side : {0, 1}) {
      const auto* product = llvm::dyn_cast<llvm::MulOperator>(withoutCasts(sum.getOperand(side)));
      const Dependence other = kernelFacts.dependences.of(sum.getOperand(1 - side));
      if (product && other.growth.slots().empty() &&
          (other.all.threadAxes() != 0 || !other.loopBounds.empty()))
        leadingDimensions.merge(symbolsOf(kernelFacts.dependences.of(product).growth.slots()));
    }
  }
  // `pixel - width` steps back a row.
  for (const SymbolId symbol : leadingDimensions)
    margins.erase(symbol);
  for (const std::optional<CoverTerms>& cover : covers)
    if (const std::optional<CoverTerms> inner = cover ? coverOf(cover->items, symbols) : std::nullopt;
        inner && inner->divisor.core().op() == TermOp::Symbol &&
        inner->numerator.symbols().contains(inner->divisor.core().symbolId()))
      steps.insert(inner->divisor.core().symbolId());
  // A grid over `end - begin` would be empty if the two were equal.
  for (const auto [cover, size] : llvm::zip(covers, launch.grid))
    if (const Term items = (cover ? cover->items : size).core();
        items.op() == TermOp::Sub && items.operands()[1].core().op() == TermOp::Symbol &&
        !items.operands()[0].value())
      margins.insert(items.operands()[1].core().symbolId());
}

SymbolSet LaunchCase::symbolsOf(const Origins& sources) const {
  SymbolSet found;
  for (const auto [slot, term] : llvm::enumerate(slotTerms)) {
    if (!sources.hasSlot(slot)) continue;
    term.collectSymbols(found);
    if (slotPointers[slot]) slotPointers[slot]->offset.collectSymbols(found);
  }
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if (((sources.threadAxes() | sources.axesOf(SpecialRegister::BlockDim)) >> axis & 1) != 0)
      found.merge(magnitudeSymbolsOf(launch.block[axis]));
    if (((sources.blockAxes() | sources.axesOf(SpecialRegister::GridDim)) >> axis & 1) != 0)
      launch.grid[axis].collectSymbols(found);
  }
  return found;
}

bool LaunchCase::isStated(SymbolId symbol, const SymbolValues& values) const {
  if (symbols[symbol].origin == SymbolOrigin::Opaque && !symbols[symbol].hasStatedRange) return false;
  const auto bound = statedBounds.find(symbol);
  const auto value = values.find(symbol);
  return (bound != statedBounds.end() && (bound->second < INT32_MAX / 2 || symbols[symbol].hasStatedRange)) ||
         (value != values.end() && value->second == symbols[symbol].usual);
}

std::vector<Term> LaunchCase::conditionsToRun() const {
  const gpu::Limits limits;
  std::vector<Term> conditions = facts.terms();
  const auto requireUpTo = [&](const Term& size, uint64_t most) {
    const Term wide = size.resized(64, false);
    conditions.push_back(Term::binary(TermOp::ULess, Term::constant(0, 64), wide));
    conditions.push_back(Term::binary(TermOp::ULess, wide, Term::constant(most + 1, 64)));
  };
  Term threads = Term::constant(1, 64);
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    requireUpTo(launch.grid[axis], limits.gridSize[axis]);
    requireUpTo(launch.block[axis], limits.blockSize[axis]);
    threads = threads * launch.block[axis].resized(64, false);
  }
  requireUpTo(threads, limits.threadsPerBlock);
  return conditions;
}

std::optional<Dim3> LaunchCase::clusterIn(const SymbolValues& values) const {
  if (!launch.cluster[0]) return std::nullopt;
  TermEvaluator evaluate(values);
  return Dim3{evaluate(launch.cluster[0]), evaluate(launch.cluster[1]), evaluate(launch.cluster[2])};
}

bool LaunchCase::areSizesGiven() const {
  return llvm::all_of(roles, [&](const auto& entry) {
    return entry.second != SymbolRole::Size || symbols[entry.first].origin == SymbolOrigin::Input;
  });
}

} // namespace cudalint
