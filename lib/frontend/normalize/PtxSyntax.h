#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// `@!p ld.global.v2.f32 {a, b}, [$0+8]`
struct PtxStatement {
  /// Those that stand before it. A label at the very end gets a statement with no opcode.
  std::vector<std::string> labels;
  /// With its `!`; empty if the statement is not predicated.
  std::string guard;
  /// With its modifiers: `ld.global.v2.f32`.
  std::string opcode;
  /// Without white space.
  std::vector<std::string> operands;

  llvm::StringRef mnemonic() const { return llvm::StringRef(opcode).split('.').first; }
  /// Matches `shared` for `shared::cta` too.
  bool has(llvm::StringRef modifier) const;
  /// The first of these modifiers that it has, or the empty string.
  llvm::StringRef oneOf(std::initializer_list<llvm::StringRef> modifiers) const;
  /// The type modifiers, such as `u32`, in order.
  llvm::SmallVector<llvm::StringRef, 2> types() const;
};

/// Splits the text of an asm statement, dropping comments, scopes and declarations.
std::vector<PtxStatement> parsePtx(llvm::StringRef text);

/// The members of `{a,b}`, or the operand itself.
llvm::SmallVector<llvm::StringRef, 4> ptxMembersOf(llvm::StringRef operand);

/// 32 for `u32` and for `f16x2`.
unsigned ptxBitsOf(llvm::StringRef type);

} // namespace cudalint
