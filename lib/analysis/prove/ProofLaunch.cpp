#include "analysis/prove/ProofLaunch.h"

#include "analysis/facts/Variables.h"
#include "gpu/Limits.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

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

} // namespace

bool Target::mayOverlap(const Target& other) const {
  return objects.empty() || other.objects.empty() ||
         llvm::any_of(objects, [&](const void* object) { return llvm::is_contained(other.objects, object); });
}

ProofLaunch::ProofLaunch(const PreparedKernel& prepared, const IsolatedLaunch& given, uint64_t budget)
    : kernel(prepared), budget_(budget), isolated_(withOpenLaunch(given)),
      case_(prepared.facts, isolated_, !given.launch) {
  assumptions.insert("no sum or product of 32 or 64 bits wraps, and nothing is divided by zero");
  bindShape(given);
  bindSlots();
  // The kernel's own assertions are the threads' to add.
  for (const Term& fact : llvm::concat<const Term>(case_.launch.facts, case_.statedFacts))
    facts = integers.both(facts, words.truthOf(numberOf(fact)));
  for (const auto [access, known] : llvm::zip(kernel.described.accesses, kernel.facts.accesses))
    if (access.op != AccessOp::Load) written_.push_back(&targetOf(addressOf(*known.instruction)));
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.facts.structure.function()))
    if (primitiveOf(instruction) == Primitive::Assume) assertions.push_back(&instruction);
  if (!assertions.empty()) assumptions.insert("the kernel's assertions hold");
  llvm::SmallVector<std::string> sizes;
  for (const auto& [id, role] : case_.roles)
    if (role > SymbolRole::Flag && role != SymbolRole::BlockShape && !case_.symbols[id].name.empty() &&
        !llvm::is_contained(sizes, case_.symbols[id].name))
      sizes.push_back(case_.symbols[id].name);
  if (!sizes.empty()) assumptions.insert("these are not negative: " + llvm::join(sizes, ", "));
}

void ProofLaunch::bindShape(const IsolatedLaunch& given) {
  const gpu::Limits limits;
  const Origins& specials = kernel.facts.specials;
  const auto bind = [&](Unknown kind, unsigned axis, const Term& term, std::optional<Dim3> hint,
                        unsigned readAxes, uint64_t most) {
    if (!given.launch && hint) return Integers::constant(static_cast<int64_t>((*hint)[axis]));
    const bool isOpen =
        !given.launch || (term.core().op() == TermOp::Symbol &&
                          case_.symbols[term.core().symbolId()].origin != SymbolOrigin::Input);
    if (isOpen && (readAxes >> axis & 1) == 0 && (axis != 0 || readAxes != 0)) {
      assumptions.insert("the launch has size 1 along each axis whose index the kernel does not read");
      return Integers::constant(1);
    }
    Number size = integers.unknown(keyOf(kind, axis), {}, {1, static_cast<double>(most)}, true);
    if (!given.launch) return size;
    // A launch with other sizes is refused, and runs nothing.
    Number stated = numberOf(term);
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
  if (given.launch) assumptions.insert("the launches in sight are the only ones");
  if (!given.launch && given.hint.block) assumptions.insert("the block is " + given.hint.block->str());
  if (!given.launch && given.hint.grid) assumptions.insert("the grid is " + given.hint.grid->str());
}

void ProofLaunch::bindSlots() {
  unsigned strangers = 0;
  for (const auto [index, slot, term, pointer] :
       llvm::enumerate(kernel.facts.lowered.slots, case_.slotTerms, case_.slotPointers)) {
    const bool isPointer = slot.kind == Slot::Kind::Pointer;
    const bool isPlaced = pointer && pointer->buffer;
    const bool isAllocated = isPlaced && isolated_.buffers[*pointer->buffer].kind != BufferKind::Unknown;
    strangers += isPointer && !isAllocated ? 1 : 0;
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
  if (strangers != 0 && llvm::count(llvm::map_range(kernel.facts.lowered.slots, std::mem_fn(&Slot::kind)),
                                    Slot::Kind::Pointer) > 1)
    assumptions.insert("pointer arguments do not overlap, unless the host shows that they do");
}

Number ProofLaunch::numberOfSymbol(const Term& symbol) {
  const auto role = case_.roles.find(symbol.symbolId());
  const bool isSize = role != case_.roles.end() && role->second > SymbolRole::Flag;
  Bounds bounds = Words::boundsOf(symbol.bits());
  if (isSize) bounds.lowest = 0;
  return integers.unknown(keyOf(Unknown::Symbol, symbol.symbolId()), {}, bounds, isSize);
}

Number ProofLaunch::numberOf(const Term& term) {
  if (term.value())
    return Integers::constant(term.bits() == 1 ? static_cast<int64_t>(*term.value()) : *term.signedValue());
  if (const auto known = terms_.find(term.identity()); known != terms_.end()) return known->second.second;
  const llvm::ArrayRef<Term> operands = term.operands();
  Number number;
  if (term.op() >= TermOp::IntToReal)
    number = integers.unknown(keyOf(Unknown::Real, term.hash()), {}, Words::boundsOf(term.bits()));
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

const Target& ProofLaunch::targetOf(const llvm::Value* pointer) {
  const auto [known, isNew] = targets_.try_emplace(pointer);
  Target& target = known->second;
  if (!isNew) return target;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  const bool mayBeNull = llvm::any_of(objects, llvm::IsaPred<llvm::ConstantPointerNull, llvm::UndefValue>);
  llvm::erase_if(objects, llvm::IsaPred<llvm::ConstantPointerNull, llvm::UndefValue>);
  for (const llvm::Value* object : objects) {
    Target one{.objects = {object}, .space = spaceOf(*object)};
    if (primitiveOf(*object) == Primitive::Parameter) {
      one.slot = selectorOf(*object);
      one.name = kernel.facts.lowered.slots[*one.slot].name;
      one.objects = {&kernel.facts.lowered.slots[*one.slot]};
      if (const std::optional<BufferPointer>& given = case_.slotPointers[*one.slot]; given && given->buffer) {
        const Buffer& buffer = isolated_.buffers[*given->buffer];
        one.objects = {&buffer};
        if (buffer.bytes) one.bytes = numberOf(buffer.bytes);
      }
    } else if (llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(object)) {
      const Array array = describeVariable(*object, kernel.facts.structure.function().getDataLayout());
      one.name = array.name;
      if (array.bytes) one.bytes = Integers::constant(*array.bytes);
      // All dynamic shared arrays start at one address.
      if (array.isDynamicShared) one.objects = {this};
      if (array.isDynamicShared && case_.launch.sharedBytes) one.bytes = numberOf(case_.launch.sharedBytes);
    } else {
      return target = {};
    }
    if (object == objects.front()) {
      target = std::move(one);
    } else if (one.space != target.space) {
      return target = {};
    } else {
      if (!target.mayOverlap(one)) target.objects.push_back(one.objects.front());
      if (!one.bytes || !target.bytes || one.bytes->terms != target.bytes->terms) target.bytes.reset();
      target.slot.reset();
    }
  }
  target.mayBeNull = mayBeNull;
  return target;
}

bool ProofLaunch::isWritten(const Target& target) const {
  return llvm::any_of(written_, [&](const Target* other) { return target.mayOverlap(*other); });
}

bool ProofLaunch::isUniform(const llvm::Value* value) {
  if (const auto known = uniform_.find(value); known != uniform_.end()) return known->second;
  const Structure& structure = kernel.facts.structure;
  llvm::SetVector<const llvm::Value*> slice(llvm::from_range, llvm::ArrayRef(value));
  const auto addBranch = [&](const llvm::BasicBlock& from) {
    if (const llvm::BranchInst* branch = conditionalBranchOf(from)) slice.insert(branch->getCondition());
  };
  for (size_t next = 0; next < slice.size(); ++next) {
    const auto* part = dyn_cast<llvm::Instruction>(slice[next]);
    if (!part) continue;
    const std::optional<Primitive> primitive = primitiveOf(*part);
    const auto* load = dyn_cast<llvm::LoadInst>(part);
    bool varies = load ? !load->isSimple() || isWritten(targetOf(load->getPointerOperand()))
                       : !primitive && part->mayReadOrWriteMemory();
    varies |= llvm::isa<llvm::AllocaInst>(part);
    if (primitive == Primitive::Special)
      varies = selectorOf(*part) < kAxes || selectorOf(*part) >= static_cast<unsigned>(SpecialRegister::Lane);
    else if (primitive)
      varies = primitive != Primitive::Parameter && primitive != Primitive::Approximate &&
               primitive != Primitive::Barrier;
    if (varies) return uniform_[value] = false;
    // All threads get the same count of votes.
    if (primitive != Primitive::Barrier) slice.insert_range(part->operand_values());
    const auto* phi = dyn_cast<llvm::PHINode>(part);
    if (!phi) continue;
    // Every branch on a way from its dominator may pick its value, those that end loops too.
    const llvm::Loop* loop = structure.loops().getLoopFor(phi->getParent());
    const bool isHeader = loop && loop->getHeader() == phi->getParent();
    if (isHeader && phi->getNumIncomingValues() == 2) continue;
    const llvm::BasicBlock* dominator =
        structure.dominators().getNode(phi->getParent())->getIDom()->getBlock();
    llvm::SetVector<const llvm::BasicBlock*> between(llvm::from_range, phi->blocks());
    for (size_t at = 0; at < between.size(); ++at) {
      addBranch(*between[at]);
      if (between[at] != dominator) between.insert_range(llvm::predecessors(between[at]));
      for (const llvm::Loop* left = structure.loops().getLoopFor(between[at]); left && !left->contains(phi);
           left = left->getParentLoop())
        for (const llvm::BasicBlock* inside : left->blocks())
          addBranch(*inside);
    }
  }
  return uniform_[value] = true;
}

bool ProofLaunch::staysInTurn(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
  const llvm::BasicBlock* header = kernel.facts.structure.loops().getLoopFor(from)->getHeader();
  llvm::SetVector<const llvm::BasicBlock*> ahead(llvm::from_range, llvm::successors(from));
  for (size_t next = 0; next < ahead.size(); ++next)
    if (ahead[next] != to && ahead[next] != header) ahead.insert_range(llvm::successors(ahead[next]));
  return !ahead.contains(header);
}

bool ProofLaunch::isExhausted() const { return integers.work() >= budget_; }

bool ProofLaunch::isImpossible(Claim claim) {
  return claim.isFalse() || (!isExhausted() && integers.isImpossible(integers.both(facts, claim)));
}

} // namespace cudalint
