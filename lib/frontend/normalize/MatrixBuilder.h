#pragma once

#include "frontend/normalize/PrimitiveBuilder.h"

namespace cudalint {

/// The sizes of a product: `m` by `k` times `k` by `n`.
struct MatrixShape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;

  /// From the `m16n8k16` in an instruction's name.
  static std::optional<MatrixShape> in(llvm::StringRef name);
};

/// A fragment of WMMA.
struct Fragment {
  unsigned rows = 0;
  unsigned columns = 0;
  unsigned elementBits = 0;

  /// `use` is `a`, `b`, or anything else for an accumulator.
  static Fragment of(char use, MatrixShape shape, unsigned elementBits);
};

/// Emits the accesses of tensor-core instructions, shared out among their lanes in pieces of up to 16 bytes.
class MatrixBuilder {
public:
  explicit MatrixBuilder(PrimitiveBuilder& builder) : builder_(builder) {}

  /// `ldmatrix` and `stmatrix`: each of the first lanes names one row.
  void moveRows(llvm::Value* row, unsigned rows, bool isLoad);
  /// `stride` counts elements, and is null for a dense tile.
  void moveFragment(llvm::Value* tile, llvm::Value* stride, Fragment fragment, llvm::Value* isColumnMajor,
                    bool isLoad);
  /// `load_matrix_sync` or `store_matrix_sync` of any header. False for any other function.
  bool moveFragment(llvm::CallInst& call);

  /// What `wgmma` reads through a descriptor: `extent` rows or columns, each 32 bytes deep. Each warp needs
  /// only its own rows of the left operand. False if the descriptor's array cannot be told.
  bool readOperand(llvm::Value* descriptor, unsigned extent, bool isTransposed);
  /// The four warps of a warpgroup meet.
  void syncWarpgroup();

private:
  void movePiece(llvm::Value* pointer, unsigned bytes, bool isLoad, llvm::StringRef tag);
  void whereBelow(llvm::Value* index, unsigned limit, bool mayPass, llvm::function_ref<void()> body);

  PrimitiveBuilder& builder_;
};

} // namespace cudalint
