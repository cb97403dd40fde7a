// The user's code as written, for building fixes: templates are not instantiated, and what the compiler adds
// (conversions, copies, default arguments) is left out.
#pragma once

#include "model/Position.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <deque>
#include <optional>
#include <vector>

namespace cudalint {

struct SyntaxFile {
  SyntaxFile(std::string filePath, llvm::StringRef fileText);

  Position positionAt(size_t offset) const;
  /// The end of the text for a place that it does not have.
  size_t offsetOf(unsigned line, unsigned column) const;

  std::string path;
  llvm::StringRef text;
  uint64_t hash;
  std::vector<size_t> lineStarts;
};

/// Each comment lists the children. One that the source omits is `Absent`.
enum class Syntax : uint8_t {
  Absent,
  Other,
  /// The parameters, then the body.
  Function,
  /// The initialiser, then an array's extents.
  Variable,
  Block,
  Declaration,
  /// Condition, then, else.
  If,
  /// Start, condition, step, body.
  For,
  /// Any other loop.
  Loop,
  /// `return`, `break`, `continue` or `goto`.
  Jump,
  Name,
  /// `threadIdx.x` and its kin.
  Builtin,
  Literal,
  Member,
  Subscript,
  Unary,
  Binary,
  Conditional,
  /// The arguments, then the object of a method.
  Call,
  /// A `Call` of the grid, block, shared bytes and stream; then the arguments.
  Launch,
  /// The arguments of a constructor, or the items in braces.
  Construct,
  Cast,
  Parentheses,
};

enum class TypeKind : uint8_t { Other, Signed, Unsigned, Real, Pointer, Reference };

struct SyntaxNode {
  Syntax kind = Syntax::Absent;
  /// Of a variable, member or callee; an operator's or a jump's spelling.
  std::string name;
  /// Without qualifiers; empty if it depends on a template's parameter.
  std::string type;
  TypeKind typeKind = TypeKind::Other;
  unsigned bytes = 0;
  /// Of an integer constant.
  std::optional<int64_t> value;

  /// Null if it has no place. For a part of a macro's body, the offsets are those of the macro's call.
  const SyntaxFile* file = nullptr;
  size_t begin = 0;
  size_t end = 0;
  /// Its text is exactly itself, so that it can be copied or replaced. That may be a whole macro call.
  bool isWritten = false;
  /// Its name or operator, where debug information places it.
  size_t anchor = 0;
  bool isAnchorWritten = false;

  /// Only its value is taken.
  bool isRead = false;
  bool isTemplate = false;

  const SyntaxNode* parent = nullptr;
  std::vector<const SyntaxNode*> children;
  /// What a name, call or launch refers to, if the user defined it; and the reverse.
  const SyntaxNode* declaration = nullptr;
  std::vector<const SyntaxNode*> uses;

  const SyntaxNode& operator[](size_t index) const { return *children[index]; }
  bool is(Syntax wanted) const { return kind == wanted; }
  bool is(Syntax wanted, llvm::StringRef wantedName) const { return kind == wanted && name == wantedName; }
  bool isInteger() const { return typeKind == TypeKind::Signed || typeKind == TypeKind::Unsigned; }
  llvm::StringRef text() const { return file ? file->text.slice(begin, end) : ""; }
};

class SyntaxTree {
public:
  SyntaxTree() = default;
  SyntaxTree(const SyntaxTree&) = delete;
  SyntaxTree& operator=(const SyntaxTree&) = delete;

  /// The outermost node that is anchored at the point, else the innermost around it; or null.
  const SyntaxNode* nodeAt(const Position& point) const;
  /// The outermost node with just that text, else `nodeAt` its start.
  const SyntaxNode* nodeSpanning(const Range& range) const;

  std::deque<SyntaxFile> files;
  /// Each comes before its children.
  std::deque<SyntaxNode> nodes;
  /// To be called once all nodes are there, before any is looked up.
  void indexLines();

private:
  llvm::ArrayRef<const SyntaxNode*> nodesOnLineOf(const SyntaxFile& file, size_t offset) const;

  llvm::DenseMap<std::pair<const SyntaxFile*, unsigned>, std::vector<const SyntaxNode*>> nodesByLine_;
};

} // namespace cudalint
