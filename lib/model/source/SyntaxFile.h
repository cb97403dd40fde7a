// A file of the user's as text and tokens, which also show what this build's parser did not see.
#pragma once

#include "model/source/Position.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <deque>
#include <vector>

namespace cudalint {

class SyntaxTree;

/// An arm of an `#if` that some builds take and others do not. An include guard is none.
struct BuildBranch {
  size_t begin = 0;
  size_t end = 0;
  /// From the `#if` to the `#endif`.
  size_t groupBegin = 0;
  size_t groupEnd = 0;
  const BuildBranch* parent = nullptr;
  /// It holds whole statements, so it neither governs nor continues the code beside it.
  bool isWhole = false;
  /// It does nothing but print and assert.
  bool isInert = false;

  bool contains(size_t offset) const { return begin <= offset && offset < end; }
};

struct SyntaxFile {
  SyntaxFile(std::string filePath, llvm::StringRef fileText);

  Position positionAt(size_t offset) const;
  /// The end of the text for a place that it does not have.
  size_t offsetOf(unsigned line, unsigned column) const;
  size_t offsetOf(llvm::StringRef token) const { return token.data() - text.data(); }
  /// "tile.cuh:7".
  std::string placeName(size_t offset) const;

  /// Those that start in that stretch.
  llvm::ArrayRef<llvm::StringRef> tokensIn(size_t begin, size_t end) const;
  /// Empty at the ends of the file.
  llvm::StringRef tokenBefore(size_t offset) const;
  llvm::StringRef tokenFrom(size_t offset) const;
  /// The innermost, or null.
  const BuildBranch* branchAt(size_t offset) const;

  std::string path;
  llvm::StringRef text;
  uint64_t hash;
  std::vector<size_t> lineStarts;
  /// Of all branches, taken or not; without comments and directives.
  std::vector<llvm::StringRef> tokens;
  /// In order of their starts.
  std::deque<BuildBranch> branches;
  bool isMain = false;
  /// It is included under an `#if`.
  bool isOptional = false;
  const SyntaxTree* tree = nullptr;
};

/// What a macro, a type's name or a constant stands for.
struct NameDefinition {
  /// Null for a macro of the command line.
  const SyntaxFile* file = nullptr;
  size_t offset = 0;
  /// Without a macro's parameters.
  std::vector<llvm::StringRef> tokens;
  bool isMacro = false;
  bool takesArguments = false;

  /// Whether some build has that place and lacks this definition.
  bool isOptionalAt(const SyntaxFile& otherFile, size_t otherOffset) const;
};

bool isNameToken(llvm::StringRef token);
bool isAssignmentToken(llvm::StringRef token);
/// The index of the bracket that closes the one at `open`, or the number of tokens.
size_t closingBracket(llvm::ArrayRef<llvm::StringRef> tokens, size_t open);

} // namespace cudalint
