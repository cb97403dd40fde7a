#include "analysis/prove/ProofLaunch.h"

#include "analysis/prove/Moment.h"
#include "analysis/symbolic/IrTerms.h"
#include "gpu/Limits.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace cudalint {
namespace {

/// Sets the unknowns of this file apart from each other, and from those of the threads.
enum class Unknown : uint8_t { Symbol = 1, Real, Block, Grid, Slot, IsNull };

uint64_t keyOf(Unknown kind, uint64_t index) {
  return llvm::stable_hash_combine(static_cast<uint64_t>(kind), index, 0);
}

/// A guess states nothing but what the user has said.
IsolatedLaunch withOpenLaunch(IsolatedLaunch given) {
  if (given.launch) return given;
  Launch& launch = given.launch.emplace();
  launch.grid = launch.block = {Term::constant(1, 32), Term::constant(1, 32), Term::constant(1, 32)};
  return given;
}

/// Code that asks whether a number is negative, or takes its upper bits, expects that it may be.
SymbolSet symbolsTestedForSign(const KernelFacts& facts, const LaunchCase& launchCase) {
  SymbolSet tested;
  const auto note = [&](const Term& test) {
    if (test.op() == TermOp::LShr && test.operands()[1].value() >= test.bits() / 2)
      test.operands()[0].collectSymbols(tested);
    if (test.op() != TermOp::SLess && test.op() != TermOp::Equal) return;
    for (const unsigned side : {0, 1}) {
      const Term number = test.operands()[side].core();
      const int64_t limit = test.op() == TermOp::SLess && side == 0 ? 1 : 0;
      if (number.op() == TermOp::Symbol && test.operands()[1 - side].signedValue().value_or(limit) < limit)
        tested.insert(number.symbolId());
    }
  };
  for (const Term& fact : launchCase.launch.facts)
    fact.forEachPart(note);
  IrTerms terms(facts, launchCase.launch, launchCase.slotTerms);
  for (const llvm::Instruction& instruction : llvm::instructions(facts.structure.function()))
    if ((llvm::isa<llvm::ICmpInst>(instruction) || instruction.isShift()) &&
        primitiveOf(*instruction.getOperand(0)) == Primitive::Parameter)
      terms.of(&instruction).forEachPart(note);
  return tested;
}

} // namespace

ProofLaunch::ProofLaunch(const PreparedKernel& prepared, const IsolatedLaunch& given)
    : kernel(prepared), isolated_(withOpenLaunch(given)), case_(prepared.facts, isolated_, !given.launch),
      mayBeNegative_(symbolsTestedForSign(prepared.facts, case_)) {
  assumptions.insert(
      "no sum, product or shift of 32 or 64 bits wraps as a signed integer, nor does a cast to 32 bits");
  assumptions.insert("nothing is divided by zero, and no variable is read before it is set");
  bindShape(given);
  bindSlots();
  // The kernel's own assertions are the threads' to add.
  for (const Term& fact : llvm::concat<const Term>(case_.launch.facts, case_.statedFacts))
    facts = integers.both(facts, words.truthOf(numberOf(fact)));
  for (const auto [access, known] : llvm::zip(kernel.described.accesses, kernel.facts.accesses))
    if (access.op != AccessOp::Load)
      writers_.emplace_back(known.instruction, &targetOf(addressOf(*known.instruction)));
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.facts.structure.function())) {
    if (primitiveOf(instruction) == Primitive::Assume) assertions.push_back(&instruction);
    if (primitiveOf(instruction) == Primitive::Clobber)
      writers_.emplace_back(&instruction, &targetOf(instruction.getOperand(0)));
  }
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.facts.structure.function()))
    if (instruction.isIntDivRem() && !instruction.getMetadata(kHoistedTag) && isWord(instruction) &&
        !llvm::isa<llvm::Constant>(instruction.getOperand(1)) &&
        uniformity.of(instruction.getOperand(1)) == Sharers::Grid)
      divisions.push_back(&instruction);
  if (!assertions.empty()) assumptions.insert("the kernel's assertions hold, and it never traps");
  llvm::SmallVector<std::string> sizes;
  for (const auto& [id, role] : case_.roles)
    if (isTakenForSize(id) && role != SymbolRole::BlockShape && !case_.symbols[id].name.empty() &&
        !llvm::is_contained(sizes, case_.symbols[id].name))
      sizes.push_back(case_.symbols[id].name);
  if (!sizes.empty())
    assumptions.insert("as signed integers, these are not negative: " + llvm::join(sizes, ", "));
}

void ProofLaunch::bindShape(const IsolatedLaunch& given) {
  const gpu::Limits limits;
  const Origins& specials = kernel.facts.specials;
  const auto bind = [&](Unknown kind, unsigned axis, const Term& term, std::optional<Dim3> hint,
                        unsigned readAxes, uint64_t most) {
    if (!given.launch && hint) return Integers::constant(static_cast<int64_t>((*hint)[axis]));
    // Of a `dim3` that comes from out of sight, no more is known than of a launch that does.
    const bool isOpen =
        !given.launch ||
        (term.core().op() == TermOp::Symbol && !given.isGeneral &&
         case_.symbols[term.core().symbolId()].name.ends_with(std::string(".") + axisName(axis)));
    if (isOpen && (readAxes >> axis & 1) == 0 && (axis != 0 || readAxes != 0)) {
      assumptions.insert("the launch has size 1 along each axis whose index the kernel does not read");
      return Integers::constant(1);
    }
    Number size = integers.unknown(keyOf(kind, axis), {}, {1, static_cast<double>(most)}, true);
    if (!given.launch) return size;
    // A launch with other sizes is refused, and runs nothing.
    Number stated = numberOf(term);
    if (stated.constant() && stated.span.isWithin(1, static_cast<double>(most))) return stated;
    facts = integers.both(facts, integers.equal(size, stated));
    return stated.constant() ? stated : size;
  };
  const unsigned mostThreads =
      kernel.facts.lowered.maxThreads != 0 ? kernel.facts.lowered.maxThreads : limits.threadsPerBlock;
  const bool readsLane = specials.axesOf(SpecialRegister::Lane) != 0;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    block[axis] = bind(Unknown::Block, axis, isolated_.launch->block[axis], given.hint.block,
                       specials.threadAxes() | (readsLane ? 1 : 0),
                       std::min<uint64_t>(limits.blockSize[axis], mostThreads));
    grid[axis] = bind(Unknown::Grid, axis, isolated_.launch->grid[axis], given.hint.grid,
                      specials.blockAxes(), limits.gridSize[axis]);
  }
  if (given.launch)
    assumptions.insert(
        given.standsForUnseen
            ? "launches that could not be followed have size 1 along y and z where those in sight do"
            : "the launches in sight are the only ones");
  if (given.launch) assumptions.insert("the host's calls of CUDA succeed, and it rounds no size as a float");
  if (!given.launch && given.hint.block) assumptions.insert("the block is " + given.hint.block->str());
  if (!given.launch && given.hint.grid) assumptions.insert("the grid is " + given.hint.grid->str());
}

void ProofLaunch::bindSlots() {
  llvm::SmallVector<llvm::StringRef> strangers;
  for (const auto [index, slot, term, pointer] :
       llvm::enumerate(kernel.facts.lowered.slots, case_.slotTerms, case_.slotPointers)) {
    const bool isPointer = slot.kind == Slot::Kind::Pointer;
    const bool isPlaced = pointer && pointer->buffer;
    const bool isAllocated = isPlaced && isolated_.buffers[*pointer->buffer].kind != BufferKind::Unknown;
    if (isPointer) assumptions.insert("no pointer that is used is null or freed");
    if (isPointer && !isAllocated) strangers.push_back(slot.name);
    if (isPointer)
      slots.push_back(isPlaced ? numberOf(pointer->offset) : Integers::constant(0));
    else if (slot.kind == Slot::Kind::Integer && term)
      slots.push_back(numberOf(term));
    else
      slots.push_back(
          integers.unknown(keyOf(Unknown::Slot, index), {},
                           slot.kind == Slot::Kind::Real ? Bounds() : Words::boundsOf(slot.bits)));
    // Even an allocation may have been made on some paths only.
    isNull.push_back(pointer && !pointer->buffer
                         ? Claim()
                         : words.truthOf(integers.unknown(keyOf(Unknown::IsNull, index), {}, {0, 1})));
  }
  if (!strangers.empty())
    assumptions.insert("these overlap no other argument or variable: " + llvm::join(strangers, ", "));
}

bool ProofLaunch::isTakenForSize(SymbolId symbol) const {
  const auto role = case_.roles.find(symbol);
  return role != case_.roles.end() && role->second > SymbolRole::Flag && !isolated_.standsForUnseen &&
         case_.symbols[symbol].bits >= 32 && !case_.symbols[symbol].isComputed &&
         !mayBeNegative_.contains(symbol);
}

Number ProofLaunch::numberOfSymbol(const Term& symbol) {
  Bounds bounds = Words::boundsOf(symbol.bits());
  if (isTakenForSize(symbol.symbolId())) bounds.lowest = 0;
  return integers.unknown(keyOf(Unknown::Symbol, symbol.symbolId()), {}, bounds, /*isSize=*/true);
}

Number ProofLaunch::numberOf(const Term& term) {
  if (term.value())
    return Integers::constant(term.bits() == 1 ? static_cast<int64_t>(*term.value()) : *term.signedValue());
  if (const auto known = terms_.find(term.identity()); known != terms_.end()) return known->second.second;
  const llvm::ArrayRef<Term> operands = term.operands();
  Number number;
  if (term.op() >= TermOp::IntToReal)
    number = integers.unknown(keyOf(Unknown::Real, term.hash()), {}, Words::boundsOf(term.bits()),
                              /*isSize=*/true);
  else if (term.op() == TermOp::Symbol)
    number = numberOfSymbol(term);
  else if (term.op() == TermOp::Named)
    number = numberOf(operands[0]);
  else if (term.op() == TermOp::Select)
    number =
        integers.choose(words.truthOf(numberOf(operands[0])), numberOf(operands[1]), numberOf(operands[2]));
  else if (operands.size() == 1)
    number = words.resized(numberOf(operands[0]), operands[0].bits(), term.bits(), term.op() == TermOp::SExt);
  else
    number = words.binary(term.op(), numberOf(operands[0]), numberOf(operands[1]), operands[0].bits());
  terms_.try_emplace(term.identity(), term, number);
  return number;
}

bool ProofLaunch::staysInTurn(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
  const llvm::Loop* loop = kernel.facts.structure.loops().getLoopFor(from);
  while (loop && !loop->contains(to))
    loop = loop->getParentLoop();
  if (!loop) return true;
  const llvm::BasicBlock* header = loop->getHeader();
  llvm::SetVector<const llvm::BasicBlock*> ahead(llvm::from_range, llvm::successors(from));
  for (size_t next = 0; next < ahead.size(); ++next)
    if (ahead[next] != to && ahead[next] != header) ahead.insert_range(llvm::successors(ahead[next]));
  return !ahead.contains(header);
}

void ProofLaunch::spend(uint64_t& budget, llvm::function_ref<void()> task) {
  workLimit_ = integers.work() + budget;
  task();
  budget = workLimit_ - std::min(workLimit_, integers.work());
}

bool ProofLaunch::isImpossible(Claim claim) {
  return claim.isFalse() ||
         (integers.work() < workLimit_ && integers.isImpossible(integers.both(facts, claim), isThorough));
}

Failure ProofLaunch::failure(std::string reason, std::vector<SiteId> sites) const {
  return {integers.work() < workLimit_ ? std::move(reason) : "the solver's budget ran out", std::move(sites)};
}

} // namespace cudalint
