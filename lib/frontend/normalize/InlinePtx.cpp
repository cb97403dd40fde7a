// Integer, memory and synchronisation instructions are translated exactly. Any other instruction that works
// on registers alone yields an approximate value; what is left is a gap.
#include "frontend/normalize/InlinePtx.h"

#include "frontend/normalize/PtxRegisters.h"
#include "frontend/normalize/PtxSyntax.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;

llvm::CmpInst::Predicate predicateOf(const PtxStatement& statement, bool isSigned) {
  const auto predicate = llvm::StringSwitch<llvm::CmpInst::Predicate>(
                             statement.oneOf({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"}))
                             .Case("eq", llvm::CmpInst::ICMP_EQ)
                             .Case("ne", llvm::CmpInst::ICMP_NE)
                             .Cases({"lt", "lo"}, llvm::CmpInst::ICMP_ULT)
                             .Cases({"le", "ls"}, llvm::CmpInst::ICMP_ULE)
                             .Cases({"gt", "hi"}, llvm::CmpInst::ICMP_UGT)
                             .Default(llvm::CmpInst::ICMP_UGE);
  return isSigned ? llvm::ICmpInst::getSignedPredicate(predicate) : predicate;
}

class Translator {
public:
  Translator(llvm::CallInst& call, std::vector<Gap>& gaps)
      : builder_(&call), registers_(call, builder_), gaps_(gaps) {}

  Value* run(const std::vector<PtxStatement>& statements) {
    const bool loops =
        llvm::any_of(statements, [](const PtxStatement& each) { return each.mnemonic() == "bra"; });
    for (const PtxStatement& statement : statements) {
      statement_ = &statement;
      if (loops && statement.mnemonic() == "bra") {
        gaps_.push_back({"its inline PTX branches", true});
        continue;
      }
      statement.guard.empty() ? translate() : translateGuarded();
    }
    return registers_.result();
  }

private:
  size_t operandCount() const { return statement_->operands.size(); }
  StringRef operand(size_t index) const {
    return index < operandCount() ? statement_->operands[index] : StringRef();
  }
  StringRef typeName() const { return statement_->types().empty() ? "b32" : statement_->types().back(); }
  bool isSigned() const { return typeName().starts_with("s"); }
  llvm::Type* type() { return builder_.getIntNTy(ptxBitsOf(typeName())); }
  Value* input(size_t index) { return registers_.read(operand(index), type()); }
  Value* word(size_t index) { return registers_.read(operand(index), builder_.getInt32Ty()); }
  Value* flag(size_t index) { return registers_.read(operand(index), builder_.getInt1Ty()); }
  Value* address(size_t index) { return registers_.address(operand(index), statement_->has("shared")); }
  bool ordersMemory() const { return !statement_->oneOf({"acquire", "release", "acq_rel"}).empty(); }

  llvm::SmallVector<StringRef, 4> destinations() const {
    if (operand(0).empty() || operand(0).starts_with("[")) return {};
    return ptxMembersOf(operand(0));
  }

  void translateGuarded() {
    Value* guard = registers_.read(statement_->guard, builder_.getInt1Ty());
    const auto written = destinations();
    llvm::SmallVector<Value*> before;
    for (const StringRef name : written) {
      Value* held = registers_.held(name);
      before.push_back(registers_.read(name, held ? held->getType() : registers_.typeOf(name)));
    }
    const auto after = builder_.when(guard, before, [&] {
      translate();
      llvm::SmallVector<Value*> results;
      for (const auto [name, old] : llvm::zip(written, before))
        results.push_back(registers_.read(name, old->getType()));
      return results;
    });
    for (const auto [name, value] : llvm::zip(written, after))
      if (registers_.held(name)) registers_.write(name, value);
  }

  void translate() {
    if (translateMemory() || translateSynchronization() || translateWarpFunction()) return;
    if (Value* result = arithmetic()) return registers_.write(operand(0), result);
    const StringRef mnemonic = statement_->mnemonic();
    const bool readsOnly = llvm::is_contained<std::initializer_list<StringRef>>(
        {"tex", "tld4", "txq", "suld", "suq", "sust", "prefetch", "prefetchu", "createpolicy"}, mnemonic);
    const bool touchesMemory =
        llvm::any_of(statement_->operands, [](StringRef each) { return each.starts_with("["); });
    if (touchesMemory && !readsOnly) return noteUnmodelled();

    const auto inputs =
        registers_.inputsAmong(llvm::ArrayRef(statement_->operands).drop_front(operandCount() ? 1 : 0));
    for (const auto [index, name] : llvm::enumerate(destinations()))
      registers_.write(name, builder_.approximate(statement_->opcode + std::to_string(index),
                                                  registers_.typeOf(name), inputs));
  }

  void noteUnmodelled() {
    gaps_.push_back({"the PTX instruction '" + statement_->opcode + "' is not modelled", true});
  }

  Value* arithmetic() {
    const StringRef mnemonic = statement_->mnemonic();
    if (mnemonic == "mov" && registers_.held(operand(1))) {
      Value* moved = registers_.held(operand(1));
      return operand(0).starts_with("{") ? builder_.reinterpret(moved, type()) : moved;
    }
    if (mnemonic == "mov") return input(1);
    if (mnemonic == "cvta") return convertAddress();
    if (mnemonic == "selp") return builder_.CreateSelect(flag(3), input(1), input(2));
    const bool isPlainInteger = llvm::none_of(
        statement_->types(), [](StringRef name) { return name.contains('f') || name.contains('x'); });
    if (!isPlainInteger || statement_->types().empty() || !statement_->oneOf({"sat", "cc", "pack"}).empty())
      return nullptr;
    if (mnemonic == "setp" && operandCount() == 3 && destinations().size() == 1)
      return builder_.CreateICmp(predicateOf(*statement_, isSigned()), input(1), input(2));
    if (mnemonic == "cvt")
      return builder_.CreateIntCast(input(1), builder_.getIntNTy(ptxBitsOf(statement_->types()[0])),
                                    isSigned());
    if (mnemonic == "not") return builder_.CreateNot(input(1));
    if (mnemonic == "popc") return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, input(1));
    if (mnemonic == "mul" || mnemonic == "mad") return multiply();
    if (mnemonic == "bfe" && !isSigned()) {
      Value* field =
          builder_.CreateNot(builder_.CreateShl(llvm::Constant::getAllOnesValue(type()), input(3)));
      return builder_.CreateAnd(builder_.CreateLShr(input(1), input(2)), field);
    }
    const auto opcode = llvm::StringSwitch<std::optional<llvm::Instruction::BinaryOps>>(mnemonic)
                            .Case("add", llvm::Instruction::Add)
                            .Case("sub", llvm::Instruction::Sub)
                            .Case("and", llvm::Instruction::And)
                            .Case("or", llvm::Instruction::Or)
                            .Case("xor", llvm::Instruction::Xor)
                            .Case("shl", llvm::Instruction::Shl)
                            .Case("shr", isSigned() ? llvm::Instruction::AShr : llvm::Instruction::LShr)
                            .Default(std::nullopt);
    return opcode ? builder_.CreateBinOp(*opcode, input(1), input(2)) : nullptr;
  }

  Value* multiply() {
    llvm::Type* wide = builder_.getIntNTy(std::min(64U, 2 * type()->getIntegerBitWidth()));
    if (statement_->has("hi") && wide == type()) return nullptr;
    Value* product = builder_.CreateMul(builder_.CreateIntCast(input(1), wide, isSigned()),
                                        builder_.CreateIntCast(input(2), wide, isSigned()));
    if (statement_->has("hi")) product = builder_.CreateLShr(product, type()->getIntegerBitWidth());
    if (!statement_->has("wide")) product = builder_.CreateTrunc(product, type());
    if (statement_->mnemonic() == "mul") return product;
    return builder_.CreateAdd(product, registers_.read(operand(3), product->getType()));
  }

  Value* convertAddress() {
    // A library's scratch space in reserved shared memory has no declaration, and so no known address.
    auto* source = llvm::dyn_cast_or_null<llvm::Instruction>(registers_.held(operand(1)));
    if (statement_->has("to") || !statement_->has("shared") || !source) return input(1);
    return builder_.CreateAddrSpaceCast(registers_.address(operand(1), true), builder_.getPtrTy());
  }

  bool translateMemory() {
    const StringRef mnemonic = statement_->mnemonic();
    if (statement_->has("async") && mnemonic != "cp") return false;
    if (mnemonic == "ld" || mnemonic == "ldu") return load();
    if (mnemonic == "st") return store();
    if (mnemonic == "atom" || mnemonic == "red") return atomic(mnemonic == "atom" ? 1 : 0);
    if (mnemonic == "ldmatrix" || mnemonic == "stmatrix") return moveMatrix(mnemonic == "ldmatrix");
    if (mnemonic != "cp" || statement_->has("bulk")) return false;
    if (statement_->has("mbarrier")) {
      if (statement_->has("noinc")) builder_.memoryBarrier("arrive", address(0), nullptr);
      return true;
    }
    if (operandCount() < 3) return true;
    auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(word(2));
    if (!bytes || !llvm::isPowerOf2_64(bytes->getZExtValue())) return false;
    builder_.asyncCopy(address(0), registers_.address(operand(1), false), bytes->getZExtValue(),
                       sourceBytesOfCopy(bytes));
    return true;
  }

  /// The fourth operand is a size, a predicate that says to ignore the source, or a cache policy.
  Value* sourceBytesOfCopy(Value* bytes) {
    if (operandCount() <= (StringRef(statement_->opcode).contains("cache_hint") ? 4 : 3)) return nullptr;
    const Value* held = registers_.held(operand(3).ltrim('!'));
    if (!held || !held->getType()->isIntegerTy(1)) return word(3);
    return builder_.CreateSelect(flag(3), builder_.getInt32(0), bytes);
  }

  llvm::Type* transferType(size_t members) {
    return members == 1 ? type() : llvm::FixedVectorType::get(type(), members);
  }

  template <typename Transfer>
  void applyOrdering(Transfer* transfer) {
    transfer->setVolatile(statement_->has("volatile"));
    if (ordersMemory() || statement_->has("relaxed")) transfer->setAtomic(llvm::AtomicOrdering::Monotonic);
    if (ordersMemory()) builder_.tag(transfer, kOrdersMemoryTag);
    if (statement_->has("cg") || statement_->has("cv")) builder_.tag(transfer, kUncachedTag);
  }

  bool load() {
    const auto members = destinations();
    if (members.empty()) return false;
    llvm::LoadInst* loaded = builder_.CreateLoad(transferType(members.size()), address(1));
    applyOrdering(loaded);
    for (const auto [index, name] : llvm::enumerate(members))
      registers_.write(name, members.size() == 1 ? loaded : builder_.CreateExtractElement(loaded, index));
    return true;
  }

  bool store() {
    const auto members = ptxMembersOf(operand(1));
    Value* stored = llvm::PoisonValue::get(transferType(members.size()));
    for (const auto [index, name] : llvm::enumerate(members)) {
      Value* member = registers_.read(name, type());
      stored = members.size() == 1 ? member : builder_.CreateInsertElement(stored, member, index);
    }
    applyOrdering(builder_.CreateStore(stored, address(0)));
    return true;
  }

  bool atomic(size_t addressIndex) {
    std::string operation =
        statement_->oneOf({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}).str();
    if (typeName().starts_with("u") && (operation == "min" || operation == "max")) operation.insert(0, "u");
    llvm::Type* valueType = type();
    if (typeName().contains('f')) {
      const unsigned bits = valueType->getIntegerBitWidth();
      valueType = bits == 64   ? builder_.getDoubleTy()
                  : bits == 32 ? builder_.getFloatTy()
                               : builder_.getHalfTy();
    }
    llvm::SmallVector<Value*> values{registers_.read(operand(addressIndex + 1), valueType)};
    if (operation == "cas") values.push_back(input(addressIndex + 2));
    Value* old = builder_.atomic(operation, address(addressIndex), values, ordersMemory());
    if (old && addressIndex == 1) registers_.write(operand(0), old);
    return old != nullptr;
  }

  /// Each of the first lanes names one 16-byte row.
  bool moveMatrix(bool isLoad) {
    const unsigned rows = statement_->has("x4") ? 32 : statement_->has("x2") ? 16 : 8;
    builder_.call(Primitive::WarpBarrier, builder_.getInt32(kLanesPresent));
    Value* row = address(isLoad ? 1 : 0);
    llvm::Type* rowType = builder_.chunkType(16);
    builder_.when(builder_.CreateICmpULT(builder_.lane(), builder_.getInt32(rows)), {}, [&] {
      Value* access = isLoad ? static_cast<Value*>(builder_.CreateLoad(rowType, row, true))
                             : builder_.CreateStore(builder_.call(Primitive::Unknown, rowType, {}), row);
      builder_.tag(access, kBulkTag);
      return llvm::SmallVector<Value*>();
    });
    builder_.call(Primitive::WarpBarrier, builder_.getInt32(kLanesPresent));
    for (const StringRef name : destinations())
      registers_.write(name, builder_.call(Primitive::Unknown, builder_.getInt32Ty(), {}));
    return true;
  }

  bool translateSynchronization() {
    const StringRef mnemonic = statement_->mnemonic();
    if (mnemonic == "membar" || mnemonic == "fence") {
      builder_.call(Primitive::Fence);
    } else if (mnemonic == "trap" || mnemonic == "exit") {
      builder_.CreateIntrinsic(llvm::Intrinsic::trap, {});
    } else if (mnemonic == "mbarrier") {
      const size_t addressIndex = destinations().empty() ? 0 : 1;
      Value* argument = operandCount() > addressIndex + 1 ? word(addressIndex + 1) : nullptr;
      Value* result = builder_.memoryBarrier(StringRef(statement_->opcode).split('.').second,
                                             address(addressIndex), argument);
      if (!result) noteUnmodelled();
      if (result && addressIndex == 1) registers_.write(operand(0), result);
    } else if (mnemonic == "bar" || mnemonic == "barrier") {
      barrier();
    } else {
      return false;
    }
    return true;
  }

  void barrier() {
    if (statement_->has("cluster")) return noteUnmodelled();
    const bool isAligned = statement_->mnemonic() == "bar" || statement_->has("aligned");
    if (statement_->has("warp")) {
      builder_.call(Primitive::WarpBarrier, word(0));
    } else if (statement_->has("red")) {
      registers_.write(operand(0), builder_.votingBarrier(statement_->oneOf({"popc", "and", "or"}), word(1),
                                                          operandCount() > 3 ? word(2) : nullptr, isAligned,
                                                          flag(operandCount() - 1)));
    } else {
      builder_.barrier(word(0), operandCount() > 1 ? word(1) : nullptr, !statement_->has("arrive"),
                       isAligned);
    }
  }

  bool translateWarpFunction() {
    const StringRef mnemonic = statement_->mnemonic();
    const auto mask = [&] {
      return statement_->has("sync") ? word(operandCount() - 1) : builder_.getInt32(kLanesPresent);
    };
    const auto written = destinations();
    if (written.empty()) return false;
    if (mnemonic == "shfl") {
      const auto [value, inRange] =
          builder_.shuffle(statement_->oneOf({"up", "down", "bfly"}), mask(), word(1), word(2), word(3));
      registers_.write(written[0], value);
      if (written.size() > 1) registers_.write(written[1], inRange);
    } else if (mnemonic == "vote") {
      registers_.write(written[0],
                       builder_.vote(statement_->oneOf({"ballot", "any", "all", "uni"}), mask(), flag(1)));
    } else if (mnemonic == "activemask") {
      registers_.write(written[0], builder_.call(Primitive::ActiveMask, builder_.getInt32Ty(), {}));
    } else if (mnemonic == "elect" && written.size() == 2) {
      Value* leader = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, mask(), builder_.getFalse());
      registers_.write(written[0], leader);
      registers_.write(written[1], builder_.CreateICmpEQ(builder_.lane(), leader));
    } else {
      return false;
    }
    return true;
  }

  PrimitiveBuilder builder_;
  PtxRegisters registers_;
  std::vector<Gap>& gaps_;
  const PtxStatement* statement_ = nullptr;
};

} // namespace

void translateInlinePtx(llvm::CallInst& call, std::vector<Gap>& gaps) {
  const auto statements = parsePtx(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString());
  if (Value* result = Translator(call, gaps).run(statements)) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace cudalint
