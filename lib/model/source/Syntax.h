// The user's code as written, for building fixes: what the compiler adds (conversions, copies, default
// arguments) is left out. A declaration's `uses` are all the places that may name it, in any build.
#pragma once

#include "model/source/SyntaxFile.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <deque>
#include <optional>
#include <vector>

namespace cudalint {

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
  /// Any other loop. One with its body first is named "do".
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
  /// `sizeof` or `alignof`.
  Size,
  /// The captures, then the body.
  Lambda,
  Assembly,
  /// A name in code that the tree lacks, such as a branch that the preprocessor skipped. It has a parent, and
  /// is nobody's child.
  Unparsed,
};

/// Whose code a call or a constructor runs.
enum class Callee : uint8_t {
  /// Not known, as through a pointer or before a template is instantiated.
  Unknown,
  /// The user's. It has a `declaration` if its body is in sight.
  User,
  Lambda,
  /// A function or type of C, `std` or CUDA's global namespace, or a trivial member.
  Standard,
  /// Any other library's, such as CUB or cooperative groups.
  Library,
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
  /// It is a mere value: not even a reference to const is left of it.
  bool isCopied = false;
  /// It goes to a constructor that the source does not spell, and that is not the library's.
  bool isConverted = false;
  bool isTemplate = false;
  bool isKernel = false;
  /// A variable that is const.
  bool isConstant = false;
  /// A variable that outlives its block: one that is static, shared or at namespace scope.
  bool isStatic = false;
  bool isShared = false;
  /// It is written once, in a macro's argument, and expanded several times.
  bool isRepeated = false;
  Callee callee = Callee::Unknown;
  bool callsMethod = false;

  const SyntaxNode* parent = nullptr;
  std::vector<const SyntaxNode*> children;
  /// What a name, call or launch refers to, if the user defined it; and the reverse.
  const SyntaxNode* declaration = nullptr;
  std::vector<const SyntaxNode*> uses;
  /// Of a template or one of its variables: the same in each instantiation, with types, values and callees.
  std::vector<const SyntaxNode*> instances;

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

  bool isMacro(llvm::StringRef name) const;
  /// Those of a name in any branch, and in turn those of the names in them.
  llvm::ArrayRef<const NameDefinition*> definitionsBehind(llvm::StringRef name, bool onlyMacros) const;

  /// All the user's files.
  std::deque<SyntaxFile> files;
  /// Each comes before its children.
  std::deque<SyntaxNode> nodes;
  /// Those that no position leads to: instantiations and unparsed uses.
  std::deque<SyntaxNode> sideNodes;
  llvm::StringMap<std::vector<NameDefinition>> definitions;
  /// To be called once all nodes are there, before any is looked up.
  void indexLines();

private:
  llvm::ArrayRef<const SyntaxNode*> nodesOnLineOf(const SyntaxFile& file, size_t offset) const;

  llvm::DenseMap<std::pair<const SyntaxFile*, unsigned>, std::vector<const SyntaxNode*>> nodesByLine_;
  mutable std::array<llvm::StringMap<std::vector<const NameDefinition*>>, 2> definitionsBehind_;
};

} // namespace cudalint
