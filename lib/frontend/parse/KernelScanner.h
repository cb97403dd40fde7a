#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/Lex/Token.h>

namespace cudalint {

/// Finds kernel definitions in the stream of preprocessed tokens, so that one which the parser gave up on
/// can still be reported.
class KernelScanner {
public:
  void see(const clang::Token& token);
  const std::vector<WrittenKernel>& kernels() const { return kernels_; }

private:
  void seeInHeader(const clang::Token& token);
  void finish(const clang::Token& last);

  std::vector<WrittenKernel> kernels_;
  /// The declaration being read, if it is a kernel's.
  std::optional<WrittenKernel> current_;
  /// One that has just ended as a prototype does.
  std::optional<WrittenKernel> prototype_;
  /// Something that no prototype has came after its parameters.
  bool hasStrayTokens_ = false;
  /// A return type or a constraint did, which may hold any token.
  bool hasTail_ = false;
  /// The latest word outside all brackets: the name, if a parenthesis follows.
  std::optional<clang::Token> word_;
  /// How many tokens of `__attribute__((` have just gone by.
  unsigned attributeTokens_ = 0;
  int parentheses_ = 0;
  int angles_ = 0;
};

} // namespace cudalint
