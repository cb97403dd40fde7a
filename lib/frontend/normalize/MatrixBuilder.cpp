#include "frontend/normalize/MatrixBuilder.h"

#include "frontend/normalize/AsyncBuilder.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;

constexpr unsigned kWarpLanes = 32;
constexpr unsigned kWarpgroupThreads = 128;
constexpr unsigned kPieceBytes = 16;

unsigned numberIn(StringRef digits) {
  unsigned number = 0;
  return digits.getAsInteger(10, number) ? 0 : number;
}

unsigned bitsOfElement(StringRef type) {
  return llvm::StringSwitch<unsigned>(type)
      .EndsWith("b1", 1)
      .EndsWith("u4", 4)
      .EndsWith("s4", 4)
      .EndsWith("char", 8)
      .EndsWith("half", 16)
      .EndsWith("bfloat16", 16)
      .Case("double", 64)
      .Default(32);
}

/// The shared arrays that the values are computed from.
llvm::SmallSetVector<llvm::GlobalVariable*, 2> sharedArraysBehind(llvm::ArrayRef<Value*> values) {
  llvm::SmallSetVector<llvm::GlobalVariable*, 2> arrays;
  llvm::SetVector<Value*> slice(values.begin(), values.end());
  for (size_t next = 0; next < slice.size(); ++next) {
    Value* value = slice[next];
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
      // All dynamic arrays are one.
      const auto isSame = [&](const llvm::GlobalVariable* other) {
        return other->isDeclaration() && variable->isDeclaration();
      };
      if (variable->getAddressSpace() == kSharedAddressSpace && llvm::none_of(arrays, isSame))
        arrays.insert(variable);
    } else if (llvm::isa<llvm::Instruction, llvm::ConstantExpr>(value) && !llvm::isa<llvm::LoadInst>(value)) {
      slice.insert_range(llvm::cast<llvm::User>(value)->operand_values());
    }
  }
  return arrays;
}

/// A descriptor keeps too few bits of an address to name its array.
llvm::GlobalVariable* arrayOfDescriptor(Value* descriptor, llvm::Function& kernel) {
  auto arrays = sharedArraysBehind(descriptor);
  if (arrays.empty()) {
    constexpr uint64_t kSmallestOperand = 256;
    llvm::SmallVector<Value*> all;
    for (llvm::Instruction& instruction : llvm::instructions(kernel))
      all.push_back(&instruction);
    arrays = sharedArraysBehind(all);
    arrays.remove_if([&](const llvm::GlobalVariable* array) {
      return !array->isDeclaration() &&
             kernel.getDataLayout().getTypeAllocSize(array->getValueType()) < kSmallestOperand;
    });
  }
  return arrays.size() == 1 ? arrays.front() : nullptr;
}

} // namespace

std::optional<MatrixShape> MatrixShape::in(StringRef name) {
  llvm::SmallVector<StringRef, 4> sizes;
  if (!llvm::Regex("m([0-9]{1,3})n([0-9]{1,3})k([0-9]{1,3})").match(name, &sizes)) return std::nullopt;
  return MatrixShape{numberIn(sizes[1]), numberIn(sizes[2]), numberIn(sizes[3])};
}

Fragment Fragment::of(char use, MatrixShape shape, unsigned elementBits) {
  return {use == 'b' ? shape.k : shape.m, use == 'a' ? shape.k : shape.n, elementBits};
}

void MatrixBuilder::whereBelow(Value* index, unsigned limit, bool mayPass, llvm::function_ref<void()> body) {
  builder_.when(mayPass ? builder_.CreateICmpULT(index, builder_.getInt32(limit)) : builder_.getTrue(), {},
                [&] {
                  body();
                  return llvm::SmallVector<Value*>();
                });
}

void MatrixBuilder::movePiece(Value* pointer, unsigned bytes, bool isLoad, StringRef tag) {
  llvm::Type* type = builder_.chunkType(bytes);
  Value* access = isLoad ? static_cast<Value*>(builder_.CreateAlignedLoad(type, pointer, llvm::Align(bytes)))
                         : builder_.CreateAlignedStore(builder_.call(Primitive::Unknown, type, {}), pointer,
                                                       llvm::Align(bytes));
  builder_.tag(access, tag);
  if (isLoad) builder_.call(Primitive::Keep, access);
}

void MatrixBuilder::moveRows(Value* row, unsigned rows, bool isLoad) {
  builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
  whereBelow(builder_.lane(), rows, rows < kWarpLanes,
             [&] { movePiece(row, kPieceBytes, isLoad, kMatrixRowTag); });
  builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
}

void MatrixBuilder::moveFragment(Value* tile, Value* stride, Fragment fragment, Value* isColumnMajor,
                                 bool isLoad) {
  const unsigned pieces = fragment.rows * fragment.columns * fragment.elementBits / 8 / kPieceBytes;
  Value* length = builder_.CreateSelect(isColumnMajor, builder_.getInt32(fragment.rows),
                                        builder_.getInt32(fragment.columns));
  const auto bytesOf = [&](Value* elements) {
    Value* wide = builder_.CreateZExt(elements, builder_.getInt64Ty());
    return fragment.elementBits < 8 ? builder_.CreateUDiv(wide, builder_.getInt64(8 / fragment.elementBits))
                                    : builder_.CreateMul(wide, builder_.getInt64(fragment.elementBits / 8));
  };
  // The shortest lines, of eight bytes, take two pieces of half the size.
  const unsigned split = std::min(fragment.rows, fragment.columns) * fragment.elementBits == 64 ? 2 : 1;
  builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
  for (unsigned first = 0; first < pieces * split; first += kWarpLanes) {
    Value* piece = builder_.CreateAdd(builder_.lane(), builder_.getInt32(first));
    whereBelow(piece, pieces * split, first + kWarpLanes > pieces * split, [&] {
      Value* dense = builder_.CreateMul(builder_.CreateZExt(piece, builder_.getInt64Ty()),
                                        builder_.getInt64(kPieceBytes / split));
      Value* line =
          builder_.CreateMul(builder_.CreateUDiv(dense, bytesOf(length)), bytesOf(stride ? stride : length));
      movePiece(
          builder_.CreatePtrAdd(tile, builder_.CreateAdd(line, builder_.CreateURem(dense, bytesOf(length)))),
          kPieceBytes / split, isLoad, kBulkTag);
    });
  }
  builder_.call(Primitive::WarpBarrier, builder_.lanesPresent());
}

bool MatrixBuilder::moveFragment(llvm::CallInst& call) {
  const std::string name = llvm::demangle(call.getCalledFunction()->getName());
  const bool isLoad = StringRef(name).contains("load_matrix_sync");
  llvm::SmallVector<StringRef, 7> parts;
  if ((!isLoad && !StringRef(name).contains("store_matrix_sync")) || call.arg_size() < 3 ||
      !llvm::Regex(
           "fragment<[a-z:]*(matrix_a|matrix_b|accumulator), ([0-9]+), ([0-9]+), ([0-9]+), ([^,]+), ([^>]+)>")
           .match(name, &parts))
    return false;
  const MatrixShape shape{numberIn(parts[2]), numberIn(parts[3]), numberIn(parts[4])};
  Value* isColumnMajor = call.arg_size() > 3 ? builder_.CreateIsNotNull(call.getArgOperand(3))
                                             : builder_.getInt1(parts[6].contains("col_major"));
  moveFragment(call.getArgOperand(isLoad ? 1 : 0), call.getArgOperand(2),
               Fragment::of(parts[1].back(), shape, bitsOfElement(parts[5])), isColumnMajor, isLoad);
  if (isLoad) builder_.call(Primitive::Clobber, call.getArgOperand(0));
  return true;
}

// Offsets count pieces of 16 bytes. The layouts are those of the PTX manual's "Shared Memory Matrix Layout".
bool MatrixBuilder::readOperand(Value* descriptor, unsigned extent, bool isTransposed) {
  PrimitiveBuilder& b = builder_;
  llvm::GlobalVariable* array = arrayOfDescriptor(descriptor, *b.GetInsertBlock()->getParent());
  if (!array) return false;
  const auto field = [&](unsigned shift) {
    return b.CreateAnd(b.CreateTrunc(b.CreateLShr(descriptor, shift), b.getInt32Ty()), 0x3fff);
  };
  const auto scaled = [&](Value* sum, Value* index, Value* step) {
    return b.CreateAdd(sum, b.CreateMul(index, step));
  };
  Value* leading = field(16);
  Value* stride = field(32);
  // Modes 0 to 3 swizzle across 1, 8, 4 and 2 pieces.
  Value* widthBits = b.CreateAnd(b.CreateNeg(field(62)), 3);
  Value* width = b.CreateShl(b.getInt32(1), widthBits);
  Value* inWidth = b.CreateSub(width, b.getInt32(1));
  Value* isPlain = b.CreateIsNull(widthBits);

  const unsigned pieces = 2 * extent;
  for (unsigned first = 0; first < pieces; first += kWarpgroupThreads) {
    Value* piece = b.CreateAdd(b.CreateAnd(b.flatThread(), kWarpgroupThreads - 1), b.getInt32(first));
    whereBelow(piece, pieces, first + kWarpgroupThreads > pieces, [&] {
      // Eight pieces are a core matrix, and two of those lie side by side along k.
      Value* offset = scaled(field(0), b.CreateAnd(piece, 7), width);
      Value* half = b.CreateAnd(b.CreateLShr(piece, 3), 1);
      Value* core = b.CreateLShr(piece, 4);
      if (isTransposed) {
        offset = scaled(offset, half, b.CreateSelect(isPlain, leading, stride));
        offset = scaled(b.CreateAdd(offset, b.CreateAnd(core, inWidth)), b.CreateLShr(core, widthBits),
                        b.CreateSelect(isPlain, stride, leading));
      } else {
        offset = scaled(scaled(offset, half, b.CreateSelect(isPlain, leading, b.getInt32(1))), core, stride);
      }
      offset = b.CreateXor(offset, b.CreateAnd(b.CreateLShr(offset, 3), inWidth));
      llvm::Instruction* access =
          b.CreateAlignedLoad(b.chunkType(kPieceBytes),
                              b.CreatePtrAdd(array, b.CreateZExt(b.CreateShl(offset, 4), b.getInt64Ty())),
                              llvm::Align(kPieceBytes));
      b.tag(access, kBulkTag);
      AsyncBuilder(b).putInFlight(access, AsyncQueue::Matrix);
    });
  }
  return true;
}

void MatrixBuilder::syncWarpgroup() {
  Value* group = builder_.CreateUDiv(builder_.flatThread(), builder_.getInt32(kWarpgroupThreads));
  builder_.barrier(builder_.CreateAdd(group, builder_.getInt32(kFirstHiddenBarrier)),
                   builder_.getInt32(kWarpgroupThreads), true, false);
}

} // namespace cudalint
