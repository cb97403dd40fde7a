// Integer, memory and synchronisation instructions are translated exactly, and so are branches. Any other
// instruction that works on registers alone yields an approximate value; what is left is a gap.
#include "frontend/normalize/InlinePtx.h"

#include "frontend/normalize/PtxInstruction.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;

llvm::CmpInst::Predicate predicateOf(const PtxInstruction& ptx) {
  const auto predicate =
      llvm::StringSwitch<llvm::CmpInst::Predicate>(
          ptx.statement.oneOf({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"}))
          .Case("eq", llvm::CmpInst::ICMP_EQ)
          .Case("ne", llvm::CmpInst::ICMP_NE)
          .Cases({"lt", "lo"}, llvm::CmpInst::ICMP_ULT)
          .Cases({"le", "ls"}, llvm::CmpInst::ICMP_ULE)
          .Cases({"gt", "hi"}, llvm::CmpInst::ICMP_UGT)
          .Default(llvm::CmpInst::ICMP_UGE);
  return ptx.isSigned() ? llvm::ICmpInst::getSignedPredicate(predicate) : predicate;
}

Value* multiply(const PtxInstruction& ptx) {
  PrimitiveBuilder& builder = ptx.builder;
  llvm::Type* wide = builder.getIntNTy(std::min(64U, 2 * ptx.type()->getIntegerBitWidth()));
  if (ptx.has("hi") && wide == ptx.type()) return nullptr;
  Value* product = builder.CreateMul(builder.CreateIntCast(ptx.input(1), wide, ptx.isSigned()),
                                     builder.CreateIntCast(ptx.input(2), wide, ptx.isSigned()));
  if (ptx.has("hi")) product = builder.CreateLShr(product, ptx.type()->getIntegerBitWidth());
  if (!ptx.has("wide")) product = builder.CreateTrunc(product, ptx.type());
  if (ptx.mnemonic() == "mul") return product;
  return builder.CreateAdd(product, ptx.registers.read(ptx.operand(3), product->getType()));
}

Value* convertAddress(const PtxInstruction& ptx) {
  // A library's scratch space in reserved shared memory has no declaration, and so no known address.
  auto* source = llvm::dyn_cast_or_null<llvm::Instruction>(ptx.registers.held(ptx.operand(1)));
  if (ptx.has("to") || !ptx.has("shared") || !source) return ptx.input(1);
  return ptx.builder.CreateAddrSpaceCast(ptx.address(1), ptx.builder.getPtrTy());
}

Value* arithmetic(const PtxInstruction& ptx) {
  PrimitiveBuilder& builder = ptx.builder;
  const StringRef mnemonic = ptx.mnemonic();
  if (Value* moved = mnemonic == "mov" ? ptx.registers.held(ptx.operand(1)) : nullptr)
    return ptx.operand(0).starts_with("{") ? builder.reinterpret(moved, ptx.type()) : moved;
  if (mnemonic == "mov") return ptx.input(1);
  if (mnemonic == "cvta") return convertAddress(ptx);
  if (mnemonic == "selp") return builder.CreateSelect(ptx.flag(3), ptx.input(1), ptx.input(2));
  const auto types = ptx.statement.types();
  const bool isPlainInteger =
      llvm::none_of(types, [](StringRef name) { return name.contains('f') || name.contains('x'); });
  if (!isPlainInteger || types.empty() || !ptx.statement.oneOf({"sat", "cc", "pack"}).empty()) return nullptr;
  if (mnemonic == "setp" && ptx.operandCount() == 3 && ptx.destinations().size() == 1)
    return builder.CreateICmp(predicateOf(ptx), ptx.input(1), ptx.input(2));
  if (mnemonic == "cvt") {
    Value* converted =
        builder.CreateIntCast(ptx.input(1), builder.getIntNTy(ptxBitsOf(types[0])), ptx.isSigned());
    return types[0] == "s8" || types[0] == "s16" ? builder.CreateSExt(converted, builder.getInt32Ty())
                                                 : converted;
  }
  if (mnemonic == "not") return builder.CreateNot(ptx.input(1));
  if (mnemonic == "popc") return builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, ptx.input(1));
  if (mnemonic == "mul" || mnemonic == "mad") return multiply(ptx);
  if (mnemonic == "bfe" && !ptx.isSigned()) {
    Value* field =
        builder.CreateNot(builder.CreateShl(llvm::Constant::getAllOnesValue(ptx.type()), ptx.input(3)));
    return builder.CreateAnd(builder.CreateLShr(ptx.input(1), ptx.input(2)), field);
  }
  const auto opcode = llvm::StringSwitch<std::optional<llvm::Instruction::BinaryOps>>(mnemonic)
                          .Case("add", llvm::Instruction::Add)
                          .Case("sub", llvm::Instruction::Sub)
                          .Case("and", llvm::Instruction::And)
                          .Case("or", llvm::Instruction::Or)
                          .Case("xor", llvm::Instruction::Xor)
                          .Case("shl", llvm::Instruction::Shl)
                          .Case("shr", ptx.isSigned() ? llvm::Instruction::AShr : llvm::Instruction::LShr)
                          .Default(std::nullopt);
  return opcode ? builder.CreateBinOp(*opcode, ptx.input(1), ptx.input(2)) : nullptr;
}

void translateBarrier(const PtxInstruction& ptx) {
  PrimitiveBuilder& builder = ptx.builder;
  const bool isAligned = ptx.mnemonic() == "bar" || ptx.has("aligned");
  if (ptx.has("cluster")) {
    builder.clusterBarrier(ptx.modifiers());
  } else if (ptx.has("warp")) {
    builder.call(Primitive::WarpBarrier, ptx.word(0));
  } else if (ptx.has("red")) {
    ptx.registers.write(ptx.operand(0),
                        builder.votingBarrier(ptx.statement.oneOf({"popc", "and", "or"}), ptx.word(1),
                                              ptx.operandCount() > 3 ? ptx.word(2) : nullptr, isAligned,
                                              ptx.flag(ptx.operandCount() - 1)));
  } else {
    builder.barrier(ptx.word(0), ptx.operandCount() > 1 ? ptx.word(1) : nullptr, !ptx.has("arrive"),
                    isAligned);
  }
}

bool translateSynchronization(const PtxInstruction& ptx) {
  const StringRef mnemonic = ptx.mnemonic();
  if (mnemonic == "membar" || mnemonic == "fence") {
    if (!ptx.has("proxy")) ptx.builder.fence(ptx.order(llvm::AtomicOrdering::AcquireRelease));
  } else if (mnemonic == "trap" || mnemonic == "exit") {
    ptx.builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  } else if (mnemonic == "bar" || mnemonic == "barrier") {
    translateBarrier(ptx);
  } else {
    return false;
  }
  return true;
}

bool translateWarpFunction(const PtxInstruction& ptx) {
  PrimitiveBuilder& builder = ptx.builder;
  const StringRef mnemonic = ptx.mnemonic();
  const auto mask = [&] {
    return ptx.has("sync") ? ptx.word(ptx.operandCount() - 1) : builder.lanesPresent();
  };
  const auto written = ptx.destinations();
  if (written.empty()) return false;
  if (mnemonic == "shfl") {
    const auto [value, inRange] = builder.shuffle(ptx.statement.oneOf({"up", "down", "bfly"}), mask(),
                                                  ptx.word(1), ptx.word(2), ptx.word(3));
    ptx.registers.write(written[0], value);
    if (written.size() > 1) ptx.registers.write(written[1], inRange);
  } else if (mnemonic == "vote") {
    ptx.registers.write(
        written[0], builder.vote(ptx.statement.oneOf({"ballot", "any", "all", "uni"}), mask(), ptx.flag(1)));
  } else if (mnemonic == "activemask") {
    ptx.registers.write(written[0], builder.call(Primitive::ActiveMask, builder.getInt32Ty(), {}));
  } else if (mnemonic == "elect" && written.size() == 2) {
    Value* leader = builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, ptx.word(1), builder.getFalse());
    ptx.registers.write(written[0], leader);
    ptx.registers.write(written[1], builder.CreateICmpEQ(builder.lane(), leader));
  } else {
    return false;
  }
  return true;
}

bool needsModel(const PtxInstruction& ptx) {
  const bool readsOnly = llvm::is_contained<std::initializer_list<StringRef>>(
      {"tex", "tld4", "txq", "suld", "suq", "sust", "prefetch", "prefetchu", "createpolicy"}, ptx.mnemonic());
  const bool touchesMemory =
      llvm::any_of(ptx.statement.operands, [](StringRef each) { return each.starts_with("["); });
  return (touchesMemory && !readsOnly) || llvm::is_contained<std::initializer_list<StringRef>>(
                                              {"wgmma", "bra", "brx", "ret", "call"}, ptx.mnemonic());
}

/// What is made of these leaves out other lanes, or some of the memory that they write.
bool isOnlyRoughlyModelled(const PtxInstruction& ptx) {
  const StringRef mnemonic = ptx.mnemonic();
  return llvm::is_contained<std::initializer_list<StringRef>>({"exit", "sust", "movmatrix", "redux", "match"},
                                                              mnemonic) ||
         ((mnemonic == "atom" || mnemonic == "red") && !ptx.statement.oneOf({"v2", "v4", "v8"}).empty());
}

class Translator {
public:
  Translator(llvm::CallInst& call, llvm::ArrayRef<PtxStatement> statements, std::vector<Gap>& gaps)
      : call_(call), statements_(statements), builder_(&call), registers_(call, builder_), gaps_(gaps) {}

  Value* run() {
    makeLabels();
    for (const PtxStatement& statement : statements_) {
      const PtxInstruction ptx{statement, builder_, registers_};
      for (const std::string& label : statement.labels)
        if (llvm::BasicBlock* block = labels_.lookup(label)) enter(block);
      if (llvm::BasicBlock* target = ptx.mnemonic() == "bra" ? labels_.lookup(ptx.operand(0)) : nullptr)
        branch(ptx, target);
      else if (!statement.opcode.empty())
        statement.guard.empty() ? translate(ptx) : translateGuarded(ptx);
    }
    return registers_.result();
  }

private:
  /// A name that two scopes both use gets no block, so that a branch to it is a gap.
  void makeLabels() {
    llvm::StringMap<unsigned> counts;
    for (const PtxStatement& statement : statements_) {
      llvm::append_range(written_, PtxInstruction{statement, builder_, registers_}.destinations());
      for (const std::string& label : statement.labels)
        ++counts[label];
    }
    for (const PtxStatement& statement : statements_)
      for (const std::string& label : statement.labels)
        if (counts[label] == 1)
          labels_[label] = llvm::BasicBlock::Create(call_.getContext(), label, call_.getFunction());
  }

  /// Ends the block before the asm statement, and returns the branch to the new one that holds it.
  llvm::Instruction* endBlock() {
    registers_.spill(written_);
    llvm::BasicBlock* ended = call_.getParent();
    ended->splitBasicBlock(&call_);
    builder_.SetInsertPoint(&call_);
    return ended->getTerminator();
  }

  void enter(llvm::BasicBlock* label) {
    llvm::Instruction* fallThrough = endBlock();
    llvm::IRBuilder<>(label).CreateBr(call_.getParent())->setDebugLoc(call_.getDebugLoc());
    fallThrough->setSuccessor(0, label);
    registers_.reload();
  }

  void branch(const PtxInstruction& ptx, llvm::BasicBlock* target) {
    Value* taken = ptx.statement.guard.empty() ? builder_.getTrue()
                                               : registers_.read(ptx.statement.guard, builder_.getInt1Ty());
    llvm::Instruction* fallThrough = endBlock();
    llvm::IRBuilder<>(fallThrough).CreateCondBr(taken, target, call_.getParent());
    fallThrough->eraseFromParent();
  }

  void translateGuarded(const PtxInstruction& ptx) {
    Value* guard = registers_.read(ptx.statement.guard, builder_.getInt1Ty());
    const auto written = ptx.destinations();
    llvm::SmallVector<Value*> before;
    for (const StringRef name : written) {
      Value* held = registers_.held(name);
      before.push_back(registers_.read(name, held ? held->getType() : registers_.typeOf(name)));
    }
    const auto after = builder_.when(guard, before, [&] {
      translate(ptx);
      llvm::SmallVector<Value*> results;
      for (const auto [name, old] : llvm::zip(written, before))
        results.push_back(registers_.read(name, old->getType()));
      return results;
    });
    for (const auto [name, value] : llvm::zip(written, after))
      if (registers_.held(name)) registers_.write(name, value);
  }

  void translate(const PtxInstruction& ptx) {
    if (isOnlyRoughlyModelled(ptx))
      gaps_.push_back({.reason = "the PTX instruction '" + ptx.statement.opcode + "' is not modelled",
                       .hindersOnlyProofs = true});
    if (translateMemoryAccess(ptx) || translateAsyncWork(ptx) || translateMatrixAccess(ptx) ||
        translateSynchronization(ptx) || translateWarpFunction(ptx))
      return;
    if (Value* result = arithmetic(ptx)) return registers_.write(ptx.operand(0), result);
    if (needsModel(ptx))
      return gaps_.push_back({"the PTX instruction '" + ptx.statement.opcode + "' is not modelled", true});

    auto inputs =
        registers_.inputsAmong(llvm::ArrayRef(ptx.statement.operands).drop_front(ptx.operandCount() ? 1 : 0));
    // The carry is an input too.
    if (llvm::is_contained<std::initializer_list<StringRef>>({"addc", "subc", "madc"}, ptx.mnemonic()))
      inputs.push_back(builder_.call(Primitive::Unknown, builder_.getInt1Ty(), {}));
    for (const auto [index, name] : llvm::enumerate(ptx.destinations()))
      registers_.write(name, builder_.approximate(ptx.statement.opcode + std::to_string(index),
                                                  registers_.typeOf(name), inputs));
  }

  llvm::CallInst& call_;
  llvm::ArrayRef<PtxStatement> statements_;
  PrimitiveBuilder builder_;
  PtxRegisters registers_;
  std::vector<Gap>& gaps_;
  llvm::StringMap<llvm::BasicBlock*> labels_;
  llvm::SmallVector<StringRef> written_;
};

} // namespace

void translateInlinePtx(llvm::CallInst& call, std::vector<Gap>& gaps) {
  const auto statements = parsePtx(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString());
  if (Value* result = Translator(call, statements, gaps).run()) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace cudalint
