#include "analysis/execute/Registers.h"

#include "analysis/execute/Address.h"
#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

constexpr int64_t kLargestKnownConstant = 16384;
constexpr int64_t kLargestLocalArray = 16384;

std::vector<uint8_t> bytesOf(const llvm::GlobalVariable& variable, int64_t size) {
  std::vector<uint8_t> bytes;
  auto* initializer = const_cast<llvm::Constant*>(variable.getInitializer());
  for (int64_t offset = 0; offset < size; ++offset) {
    const llvm::Constant* byte =
        llvm::ConstantFoldLoadFromConst(initializer, llvm::Type::getInt8Ty(variable.getContext()),
                                        llvm::APInt(64, offset), variable.getDataLayout());
    const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(byte);
    if (!number && !llvm::isa_and_nonnull<llvm::UndefValue>(byte)) return {};
    bytes.push_back(number ? number->getZExtValue() : 0);
  }
  return bytes;
}

} // namespace

RegisterAllocator::RegisterAllocator(Program& program, const llvm::DataLayout& layout)
    : program_(program), layout_(layout) {}

void RegisterAllocator::collectPieces(llvm::Type* type, unsigned offset,
                                      llvm::SmallVector<Piece, 4>& pieces) const {
  if (auto* record = dyn_cast<llvm::StructType>(type)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      collectPieces(member, offset + layout_.getStructLayout(record)->getElementOffset(index), pieces);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    const uint64_t count = type->isArrayTy() ? type->getArrayNumElements()
                                             : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
    for (uint64_t index = 0; index < count; ++index)
      collectPieces(type->getContainedType(0),
                    offset + index * layout_.getTypeAllocSize(type->getContainedType(0)), pieces);
  } else if (type->isSized()) {
    pieces.push_back({.offset = static_cast<uint16_t>(offset),
                      .bits = static_cast<uint8_t>(std::min<uint64_t>(64, layout_.getTypeSizeInBits(type))),
                      .kind = type->isPointerTy()   ? ScalarKind::Pointer
                              : type->isIntegerTy() ? ScalarKind::Integer
                                                    : ScalarKind::Real});
  }
}

llvm::SmallVector<Piece, 4> RegisterAllocator::piecesOf(llvm::Type* type) const {
  llvm::SmallVector<Piece, 4> pieces;
  collectPieces(type, 0, pieces);
  return pieces;
}

RegisterId RegisterAllocator::uniform(UniformValue value) {
  program_.uniforms.push_back(value);
  return kUniformRegister | (program_.uniforms.size() - 1);
}

uint64_t RegisterAllocator::addressOfVariable(const llvm::Value& variable) {
  if (const auto known = addresses_.find(&variable); known != addresses_.end()) return known->second;
  Storage storage{describeVariable(variable, layout_), &variable};
  if (storage.array.isDynamicShared && dynamicShared_) return *dynamicShared_;
  const int64_t bytes = storage.array.bytes.value_or(0);
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&variable)) {
    if (global->isConstant() && global->hasInitializer() && bytes <= kLargestKnownConstant &&
        !global->getInitializer()->isNullValue())
      storage.contents = bytesOf(*global, bytes);

  } else if (bytes <= kLargestLocalArray) {
    storage.granuleBytes = std::bit_floor(std::clamp(storage.array.elementBytes, 1U, 4U));
    storage.granules = llvm::divideCeil(bytes, storage.granuleBytes);
    storage.firstGranule = std::exchange(program_.granules, program_.granules + storage.granules);
  }
  const uint64_t start = address::startOf(program_.storage.size() + 1);
  if (storage.array.isDynamicShared) dynamicShared_ = start;
  program_.storage.push_back(std::move(storage));
  return addresses_[&variable] = start;
}

std::optional<uint64_t> RegisterAllocator::valueOf(const llvm::Constant& constant) {
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant))
    return integer->getValue().zextOrTrunc(64).getZExtValue();
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant))
    return real->getValueAPF().bitcastToAPInt().zextOrTrunc(64).getZExtValue();
  if (constant.isNullValue()) return 0;
  if (llvm::isa<llvm::GlobalVariable>(constant)) return addressOfVariable(constant);
  const auto* expression = dyn_cast<llvm::ConstantExpr>(&constant);
  const std::optional<uint64_t> first = expression ? valueOf(*expression->getOperand(0)) : std::nullopt;
  if (!first) return std::nullopt;

  const uint64_t width = llvm::maskTrailingOnes<uint64_t>(piecesOf(constant.getType()).front().bits);
  if (expression->getOpcode() == llvm::Instruction::IntToPtr && spaceOf(constant) == MemorySpace::Shared)
    return address::fromShared(*first);
  if (expression->isCast()) return *first & width;
  llvm::APInt offset(64, 0);
  if (const auto* step = dyn_cast<llvm::GEPOperator>(expression);
      step && step->accumulateConstantOffset(layout_, offset))
    return *first + offset.getZExtValue();
  const std::optional<uint64_t> second = valueOf(*expression->getOperand(1));
  if (second && expression->getOpcode() == llvm::Instruction::Add) return (*first + *second) & width;
  if (second && expression->getOpcode() == llvm::Instruction::Sub) return (*first - *second) & width;
  return std::nullopt;
}

void RegisterAllocator::collectConstant(const llvm::Constant& constant, Ids& ids) {
  llvm::Type* type = constant.getType();
  if (!type->isAggregateType() && !type->isVectorTy()) {
    const std::optional<uint64_t> value = valueOf(constant);
    ids.push_back(uniform({value.value_or(0), !value}));
    return;
  }
  const size_t end = ids.size() + piecesOf(type).size();
  for (unsigned index = 0; ids.size() < end; ++index) {
    const llvm::Constant* element = constant.getAggregateElement(index);
    element ? collectConstant(*element, ids) : ids.push_back(uniform({.isTainted = true}));
  }
}

RegisterAllocator::Ids RegisterAllocator::of(const llvm::Value* value) {
  if (const auto known = ids_.find(value); known != ids_.end()) return known->second;
  Ids ids;
  if (const auto* constant = dyn_cast<llvm::Constant>(value))
    collectConstant(*constant, ids);
  else if (llvm::isa<llvm::AllocaInst>(value))
    ids.push_back(uniform({addressOfVariable(*value)}));
  else if (primitiveOf(*value) == Primitive::Parameter)
    ids.push_back(uniform({.slot = selectorOf(*value)}));
  else
    for (size_t count = piecesOf(value->getType()).size(); count > 0; --count)
      ids.push_back(fresh());
  return ids_[value] = ids;
}

} // namespace cudalint
