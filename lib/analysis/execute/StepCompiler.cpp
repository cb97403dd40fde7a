#include "analysis/execute/StepCompiler.h"

#include "analysis/facts/Variables.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

bool isComputable(llvm::Type* type) {
  type = type->getScalarType();
  return type->isFloatTy() || type->isDoubleTy() || type->isPointerTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

uint8_t bitsOf(const llvm::Value* value) {
  return value->getType()->isPtrOrPtrVectorTy() ? 64 : value->getType()->getScalarSizeInBits();
}

llvm::iterator_range<const llvm::Use*> inputsOf(const Instruction& instruction) {
  const auto* call = dyn_cast<llvm::CallInst>(&instruction);
  return call ? call->args() : instruction.operands();
}

std::optional<Op> operationOf(const llvm::IntrinsicInst& intrinsic) {
  switch (intrinsic.getIntrinsicID()) {
  case llvm::Intrinsic::smin: return Op::SMin;
  case llvm::Intrinsic::smax: return Op::SMax;
  case llvm::Intrinsic::umin: return Op::UMin;
  case llvm::Intrinsic::umax: return Op::UMax;
  case llvm::Intrinsic::abs: return Op::Abs;
  case llvm::Intrinsic::ctpop: return Op::PopCount;
  case llvm::Intrinsic::ctlz: return Op::LeadingZeros;
  case llvm::Intrinsic::cttz: return Op::TrailingZeros;
  case llvm::Intrinsic::bitreverse: return Op::BitReverse;
  case llvm::Intrinsic::minnum:
  case llvm::Intrinsic::maxnum:
  case llvm::Intrinsic::fabs:
  case llvm::Intrinsic::floor:
  case llvm::Intrinsic::ceil:
  case llvm::Intrinsic::trunc:
  case llvm::Intrinsic::round:
  case llvm::Intrinsic::rint:
  case llvm::Intrinsic::sqrt:
  case llvm::Intrinsic::fma:
  case llvm::Intrinsic::fmuladd:
  case llvm::Intrinsic::pow:
  case llvm::Intrinsic::log2: return Op::RealFunction;
  default: return std::nullopt;
  }
}

std::optional<Op> operationOf(const Instruction& instruction) {
  if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction)) return operationOf(*intrinsic);
  switch (instruction.getOpcode()) {
  case Instruction::Add: return Op::Add;
  case Instruction::Sub: return Op::Sub;
  case Instruction::Mul: return Op::Mul;
  case Instruction::UDiv: return Op::UDiv;
  case Instruction::SDiv: return Op::SDiv;
  case Instruction::URem: return Op::URem;
  case Instruction::SRem: return Op::SRem;
  case Instruction::Shl: return Op::Shl;
  case Instruction::LShr: return Op::LShr;
  case Instruction::AShr: return Op::AShr;
  case Instruction::And: return Op::And;
  case Instruction::Or: return Op::Or;
  case Instruction::Xor: return Op::Xor;
  case Instruction::ICmp: return Op::Compare;
  case Instruction::FAdd: return Op::RealAdd;
  case Instruction::FSub: return Op::RealSub;
  case Instruction::FMul: return Op::RealMul;
  case Instruction::FDiv: return Op::RealDiv;
  case Instruction::FNeg: return Op::RealNegate;
  case Instruction::FCmp: return Op::RealCompare;
  case Instruction::SExt: return Op::SignExtend;
  case Instruction::Trunc:
  case Instruction::PtrToInt: return Op::Truncate;
  case Instruction::SIToFP:
  case Instruction::UIToFP: return Op::IntToReal;
  case Instruction::FPToSI:
  case Instruction::FPToUI: return Op::RealToInt;
  case Instruction::FPExt:
  case Instruction::FPTrunc: return Op::RealResize;
  default: return std::nullopt;
  }
}

std::optional<Op> operationOf(Primitive primitive) {
  switch (primitive) {
  case Primitive::Special: return Op::Special;
  case Primitive::Assume: return Op::Assume;
  case Primitive::Barrier: return Op::Barrier;
  case Primitive::GridBarrier: return Op::GridBarrier;
  case Primitive::ClusterWait: return Op::ClusterWait;
  case Primitive::ClusterArrive: return Op::ClusterArrive;
  case Primitive::MapShared: return Op::MapShared;
  case Primitive::MBarrierInit: return Op::MBarrierInit;
  case Primitive::MBarrierArrive: return Op::MBarrierArrive;
  case Primitive::MBarrierTrack: return Op::MBarrierTrack;
  case Primitive::MBarrierWait: return Op::MBarrierWait;
  case Primitive::CommitGroup: return Op::CommitGroup;
  case Primitive::WaitGroup: return Op::WaitGroup;
  case Primitive::Span: return Op::Span;
  case Primitive::WarpBarrier: return Op::WarpBarrier;
  case Primitive::Shuffle: return Op::Shuffle;
  case Primitive::Ballot: return Op::Ballot;
  case Primitive::Match: return Op::Match;
  case Primitive::Reduce: return Op::Reduce;
  case Primitive::ActiveMask: return Op::ActiveMask;
  case Primitive::Clobber: return Op::Clobber;
  default: return std::nullopt;
  }
}

} // namespace

Step& StepCompiler::emitElementwise(Step step, const Instruction& instruction) {
  const RegisterAllocator::Ids results = registers_.of(&instruction);
  for (size_t element = 0; element < std::max<size_t>(1, results.size()); ++element) {
    step.out = results.empty() ? 0 : results[element];
    for (const auto [index, input] : llvm::enumerate(inputsOf(instruction))) {
      if (index >= step.in.size()) break;
      const RegisterAllocator::Ids ids = registers_.of(input);
      std::fill(step.in.begin() + index, index == 0 ? step.in.end() : step.in.begin() + index + 1,
                ids[std::min(element, ids.size() - 1)]);
    }
    program_.steps.push_back(step);
  }
  return program_.steps.back();
}

void StepCompiler::attachPieces(Step& step, const llvm::Value& value) {
  step.firstPiece = program_.pieces.size();
  for (auto [piece, id] : llvm::zip(registers_.piecesOf(value.getType()), registers_.of(&value))) {
    piece.id = id;
    program_.pieces.push_back(piece);
  }
  step.pieceCount = program_.pieces.size() - step.firstPiece;
}

/// Takes aggregates and vectors apart and together, which needs no step.
bool StepCompiler::compileRegrouping(const Instruction& instruction) {
  const bool extracts = llvm::isa<llvm::ExtractValueInst, llvm::ExtractElementInst>(instruction);
  if (!extracts && !llvm::isa<llvm::InsertValueInst, llvm::InsertElementInst>(instruction)) return false;
  llvm::Type* type = instruction.getOperand(0)->getType();
  size_t first = 0;
  if (type->isVectorTy()) {
    const auto* index = dyn_cast<llvm::ConstantInt>(instruction.getOperand(extracts ? 1 : 2));
    if (!index || index->getZExtValue() >= registers_.piecesOf(type).size()) return false;
    first = index->getZExtValue();
  } else {
    for (const unsigned index : extracts ? llvm::cast<llvm::ExtractValueInst>(instruction).getIndices()
                                         : llvm::cast<llvm::InsertValueInst>(instruction).getIndices()) {
      for (unsigned before = 0; before < index; ++before)
        first += registers_.piecesOf(llvm::ExtractValueInst::getIndexedType(type, before)).size();
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
  }
  RegisterAllocator::Ids whole = registers_.of(instruction.getOperand(0));
  if (extracts)
    whole = RegisterAllocator::Ids(
        llvm::ArrayRef(whole).slice(first, registers_.piecesOf(instruction.getType()).size()));
  else
    llvm::copy(registers_.of(instruction.getOperand(1)), whole.begin() + first);
  registers_.alias(&instruction, whole);
  return true;
}

bool StepCompiler::compileCast(const llvm::CastInst& cast) {
  if (llvm::isa<llvm::IntToPtrInst>(cast) && spaceOf(cast) == MemorySpace::Shared) {
    emitElementwise({.op = Op::SharedPointer}, cast);
    return true;
  }
  const RegisterAllocator::Ids source = registers_.of(cast.getOperand(0));
  const bool keepsBits =
      llvm::isa<llvm::ZExtInst, llvm::IntToPtrInst, llvm::AddrSpaceCastInst, llvm::BitCastInst>(cast);
  if (!keepsBits || source.size() != registers_.piecesOf(cast.getType()).size()) return false;
  registers_.alias(&cast, source);
  return true;
}

bool StepCompiler::compileArithmetic(const Instruction& instruction) {
  if (llvm::isa<llvm::SelectInst>(instruction)) {
    emitElementwise({.op = Op::Select}, instruction);
    return true;
  }
  const std::optional<Op> op = operationOf(instruction);
  if (!op || !isComputable(instruction.getType()) || !isComputable(instruction.getOperand(0)->getType()))
    return false;
  Step step{.op = *op, .bits = bitsOf(instruction.getOperand(0)), .variant = bitsOf(&instruction)};
  if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction)) {
    step.variant = comparison->getPredicate();
    step.yieldsData = comparison->getOperand(0)->getType()->isPointerTy() &&
                      facts_.dependences.of(comparison).all.hasData();
  } else if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    step.immediate = intrinsic->getIntrinsicID();
  } else if (const auto narrow = facts_.narrowArithmetic.find(&instruction);
             narrow != facts_.narrowArithmetic.end()) {
    step.id = facts_.ids.lookup(&instruction);
    step.immediate = narrow->second ? 1 : 0;
  } else {
    step.immediate = llvm::isa<llvm::SIToFPInst, llvm::FPToSIInst>(instruction) ? 1 : 0;
  }
  emitElementwise(step, instruction);
  return true;
}

void StepCompiler::compileAddress(const llvm::GetElementPtrInst& address) {
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
  llvm::APInt constant(64, 0);
  if (address.getType()->isVectorTy() ||
      !address.collectOffset(address.getDataLayout(), 64, scaled, constant))
    return compileApproximation(Op::Approximate, address);
  RegisterId pointer = registers_.scalar(address.getPointerOperand());
  const auto advance = [&](RegisterId index, uint8_t bits, int64_t scale) {
    const RegisterId moved = registers_.fresh();
    program_.steps.push_back({.op = Op::Index,
                              .bits = bits,
                              .out = moved,
                              .in = {pointer, index, pointer, pointer},
                              .immediate = scale});
    pointer = moved;
  };
  for (const auto& [index, scale] : scaled)
    advance(registers_.scalar(index), std::min<uint8_t>(64, bitsOf(index)), scale.getSExtValue());
  if (!constant.isZero()) advance(registers_.uniform({1}), 64, constant.getSExtValue());
  registers_.alias(&address, {pointer});
}

void StepCompiler::compileAccess(const Instruction& instruction) {
  Step step{.id = facts_.ids.lookup(&instruction)};
  step.in.fill(registers_.scalar(addressOf(instruction)));
  const llvm::Value* moved = &instruction;
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    step.op = Op::Load;
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    step.op = Op::Store;
    moved = store->getValueOperand();
  } else {
    const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction);
    step.op = update ? Op::Atomic : Op::CompareExchange;
    step.variant = update ? update->getOperation() : 0;
    step.in[1] = registers_.scalar(instruction.getOperand(1));
    step.in[2] = registers_.scalar(instruction.getOperand(update ? 1 : 2));
  }
  attachPieces(step, *moved);
  program_.steps.push_back(step);
}

void StepCompiler::compileApproximation(Op op, const Instruction& instruction) {
  if (instruction.getType()->isVoidTy()) return;
  // The inputs are folded into one value, three at a time.
  RegisterId digest = registers_.uniform({llvm::xxh3_64bits(instruction.getOpcodeName())});
  llvm::SmallVector<RegisterId> inputs;
  for (const llvm::Value* input : inputsOf(instruction))
    llvm::append_range(inputs, registers_.of(input));
  Step step{.op = op};
  for (llvm::ArrayRef<RegisterId> rest = inputs;; rest = rest.drop_front(3)) {
    step.in.fill(digest);
    llvm::copy(rest.take_front(3), step.in.begin() + 1);
    step.out = digest = registers_.fresh();
    if (rest.size() <= 3) break;
    program_.steps.push_back(step);
  }
  attachPieces(step, instruction);
  program_.steps.push_back(step);
}

void StepCompiler::compilePrimitive(Primitive primitive, const llvm::CallInst& call) {
  if (primitive == Primitive::Approximate) return compileApproximation(Op::Approximate, call);
  if (primitive == Primitive::Unknown) return compileApproximation(Op::Unknown, call);
  const std::optional<Op> op = operationOf(primitive);
  if (!op) return;
  Step step{.op = *op, .id = isSyncPoint(call) || countsPhases(call) ? facts_.ids.lookup(&call) : kNone};
  if (llvm::is_contained({Op::Special, Op::Barrier, Op::Shuffle, Op::Reduce, Op::CommitGroup, Op::WaitGroup,
                          Op::ClusterArrive, Op::MBarrierArrive, Op::MBarrierTrack, Op::MBarrierWait},
                         *op))
    step.variant = selectorOf(call, call.arg_size() - 1);
  if (op == Op::Span || op == Op::MBarrierTrack)
    step.bits = bitsOf(call.getArgOperand(op == Op::Span ? 0 : 1));
  if (const llvm::Loop* loop =
          op == Op::MBarrierWait ? facts_.structure.loops().getLoopFor(call.getParent()) : nullptr)
    step.immediate = facts_.loops.find(loop)->second.retriedWait == &call ? 1 : 0;
  emitElementwise(step, call);
}

void StepCompiler::compile(const Instruction& instruction) {
  if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) || instruction.isTerminator()) return;
  if (llvm::isa<llvm::FenceInst>(instruction))
    return program_.steps.push_back({.op = Op::Fence,
                                     .variant = static_cast<uint8_t>(scopeOf(instruction)),
                                     .immediate = static_cast<int64_t>(orderOf(instruction))});
  if (addressOf(instruction)) return compileAccess(instruction);
  if (const std::optional<Primitive> primitive = primitiveOf(instruction))
    return compilePrimitive(*primitive, llvm::cast<llvm::CallInst>(instruction));
  if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) return compileAddress(*address);
  if (llvm::isa<llvm::FreezeInst>(instruction))
    return registers_.alias(&instruction, registers_.of(instruction.getOperand(0)));
  if (const auto* cast = dyn_cast<llvm::CastInst>(&instruction); cast && compileCast(*cast)) return;
  if (!compileRegrouping(instruction) && !compileArithmetic(instruction))
    compileApproximation(Op::Approximate, instruction);
}

} // namespace cudalint
