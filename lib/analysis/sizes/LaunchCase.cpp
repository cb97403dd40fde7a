#include "analysis/sizes/LaunchCase.h"

#include "analysis/sizes/IrTerms.h"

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

} // namespace

LaunchCase::LaunchCase(const KernelFacts& kernelFacts, Launch described, std::optional<unsigned> indexInHost,
                       HostModel& host)
    : launch(std::move(described)), index(indexInHost) {
  const auto assign = [&](const Term& term, SymbolRole role) {
    const SymbolSet magnitudes = magnitudeSymbolsOf(term);
    for (const SymbolId symbol : term.symbols())
      roles[symbol] = std::max(roles[symbol], magnitudes.contains(symbol) ? role : SymbolRole::Flag);
  };
  for (const auto [slot, role] : llvm::zip(kernelFacts.lowered.slots, kernelFacts.slotRoles)) {
    const auto field = llvm::find_if(launch.arguments, [&](const ArgumentField& each) {
      return each.parameter == slot.parameter && each.offset == slot.offset;
    });
    const ArgumentField* given = field == launch.arguments.end() ? nullptr : &*field;
    Term& term = slotTerms.emplace_back();
    std::optional<BufferPointer>& pointer = slotPointers.emplace_back();
    if (slot.kind == Slot::Kind::Pointer) {
      if (given && !given->value) pointer = given->pointer;
      if (!pointer || !pointer->buffer) continue;
      assign(pointer->offset, SymbolRole::Other);
      assign(bufferSizes.emplace_back(host.buffers[*pointer->buffer].bytes), SymbolRole::Size);
    } else if (slot.kind == Slot::Kind::Real) {
      if (given && given->isReal && given->value.value()) term = given->value;
    } else if (role != SlotRole::Unused || kernelFacts.assumesOfParameters) {
      if (given && given->value && !given->isReal) {
        term = given->value.resized(slot.bits, false);
      } else {
        host.symbols.push_back({slot.name, slot.bits, SymbolOrigin::Opaque});
        term = Term::symbol(host.symbols.size() - 1, slot.bits);
      }
      assign(term, static_cast<SymbolRole>(role));
    }
  }

  // What sets the block and nothing but the grid and the shared memory besides is no size of the problem.
  for (const Term& size : launch.block)
    for (const SymbolId symbol : magnitudeSymbolsOf(size))
      if (roles[symbol] != SymbolRole::Size || size.core().op() == TermOp::Symbol) {
        const bool isAlsoItems = roles[symbol] == SymbolRole::Size && launch.grid[0].value() == 1;
        roles[symbol] = isAlsoItems ? SymbolRole::Size : SymbolRole::BlockShape;
      }
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    covers[axis] = coverOf(launch.grid[axis], host.symbols);
    assign(launch.grid[axis], SymbolRole::Size);
    assign(launch.block[axis], SymbolRole::Flag);
    if (covers[axis])
      for (const SymbolId symbol : magnitudeSymbolsOf(covers[axis]->items))
        roles[symbol] = SymbolRole::Size;
  }
  assign(launch.sharedBytes, SymbolRole::Size);
  for (auto& [symbol, role] : roles)
    if (host.symbols[symbol].bits <= 8) role = SymbolRole::Flag;

  findSpecialSizes(kernelFacts);
  findBlockCounts(host);

  std::vector<Term> conditions = IrTerms(kernelFacts, launch, slotTerms).assumptions();
  llvm::append_range(conditions, launch.facts);
  const auto keys = llvm::make_first_range(roles);
  SymbolSet symbols(keys.begin(), keys.end());
  // A test against a property of the device is a real limit, not a value to be chosen freely.
  for (const Term& condition : conditions)
    for (const SymbolId symbol : condition.symbols())
      if (host.symbols[symbol].origin == SymbolOrigin::Opaque && host.symbols[symbol].usual)
        symbols.insert(symbol);
  facts = FactSet(conditions, symbols);
  for (const SymbolId symbol : symbols)
    roles.try_emplace(symbol, SymbolRole::Other);
}

void LaunchCase::findBlockCounts(const HostModel& host) {
  for (const auto& [symbol, role] : roles) {
    const auto isGridOf = [&](const Launch& other) {
      return other.grid[0] && other.grid[0].core().op() == TermOp::Symbol &&
             other.grid[0].core().symbolId() == symbol;
    };
    if (role == SymbolRole::Size && host.symbols[symbol].bits == 64 &&
        !launch.grid[0].symbols().contains(symbol) && llvm::any_of(host.launches, isGridOf))
      blockCounts.insert(symbol);
  }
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
}

SymbolSet LaunchCase::symbolsOf(const Origins& sources) const {
  SymbolSet symbols;
  for (const auto [slot, term] : llvm::enumerate(slotTerms)) {
    if (!sources.hasSlot(slot)) continue;
    term.collectSymbols(symbols);
    if (slotPointers[slot]) slotPointers[slot]->offset.collectSymbols(symbols);
  }
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if (((sources.threadAxes() | sources.axesOf(SpecialRegister::BlockDim)) >> axis & 1) != 0)
      symbols.merge(magnitudeSymbolsOf(launch.block[axis]));
    if (((sources.blockAxes() | sources.axesOf(SpecialRegister::GridDim)) >> axis & 1) != 0)
      launch.grid[axis].collectSymbols(symbols);
  }
  return symbols;
}

} // namespace cudalint
