// How a stretch of source may differ when it is built with other macros or for another GPU.
#pragma once

#include "model/source/Syntax.h"

namespace cudalint {

struct Variation {
  enum class Kind : uint8_t {
    None,
    /// Only a number or a type differs.
    Value,
    Code,
  };

  Kind kind = Kind::None;
  /// As a clause: "'TILE' differs between builds".
  std::string cause;

  explicit operator bool() const { return kind != Kind::None; }
};

/// The greatest, by its own `#if`s and by the macros, types and constants that it names.
Variation variationOf(const SyntaxFile& file, size_t begin, size_t end);
Variation variationOf(const SyntaxNode& node);

/// Whether some build has `place` and lacks `node`.
bool isOptionalAt(const SyntaxNode& node, const SyntaxNode& place);

/// Whether any build's text of it has that token, in a macro too.
bool spells(const SyntaxNode& node, llvm::StringRef token);
bool spellsAnywhere(const SyntaxTree& tree, llvm::StringRef prefix);
/// `wanted`, with a number after it if a build of that code already has the name.
std::string freshName(llvm::StringRef wanted, llvm::ArrayRef<const SyntaxNode*> code);

} // namespace cudalint
