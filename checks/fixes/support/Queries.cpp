#include "checks/fixes/support/Queries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

/// The outermost expression that still names the variable or a field of it.
const SyntaxNode& objectAround(const SyntaxNode& use LLVM_LIFETIME_BOUND) {
  const SyntaxNode& parent = *use.parent;
  const bool isPart = parent.is(Syntax::Member) && use.typeKind != TypeKind::Pointer;
  const bool isChosen = parent.is(Syntax::Conditional) && &parent[0] != &use;
  return !use.isCopied && (isPart || isChosen || parent.is(Syntax::Parentheses)) ? objectAround(parent) : use;
}

bool dependsOn(const SyntaxNode& expression, NodeTest test, llvm::SmallPtrSetImpl<const SyntaxNode*>& seen) {
  return containsAny(expression, [&](const SyntaxNode& part) {
    if (test(part)) return true;
    if (!part.declaration || !seen.insert(part.declaration).second) return false;
    return dependsOn(*part.declaration, test, seen) ||
           llvm::any_of(part.declaration->uses, [&](const SyntaxNode* use) {
             return use->is(Syntax::Name) && mayModify(*use) &&
                    dependsOn(*objectAround(*use).parent, test, seen);
           });
  });
}

std::string parenthesized(const SyntaxNode& expression) { return ("(" + expression.text() + ")").str(); }

const SyntaxNode* childHolding(const SyntaxNode& node, const SyntaxNode& ancestor) {
  if (node.parent == &ancestor) return &node;
  return enclosing(node, [&](const SyntaxNode& each) { return each.parent == &ancestor; });
}

} // namespace

Nodes findAll(const SyntaxNode& root, NodeTest test) {
  Nodes found;
  containsAny(root, [&](const SyntaxNode& node) {
    if (test(node)) found.push_back(&node);
    return false;
  });
  return found;
}

bool containsAny(const SyntaxNode& root, NodeTest test) {
  return test(root) ||
         llvm::any_of(root.children, [&](const SyntaxNode* child) { return containsAny(*child, test); });
}

bool isWithin(const SyntaxNode& node, const SyntaxNode& root) {
  return &node == &root || (node.parent && isWithin(*node.parent, root));
}

const SyntaxNode* enclosing(const SyntaxNode& node, NodeTest test) {
  return !node.parent || test(*node.parent) ? node.parent : enclosing(*node.parent, test);
}

const SyntaxNode& rootOf(const SyntaxNode& node LLVM_LIFETIME_BOUND) {
  return node.parent ? rootOf(*node.parent) : node;
}

const SyntaxNode& statementOf(const SyntaxNode& node LLVM_LIFETIME_BOUND) {
  if (!node.parent || (isStatement(node) && node.parent->isAnchorWritten)) return node;
  return statementOf(*node.parent);
}

const SyntaxNode& bare(const SyntaxNode& expression LLVM_LIFETIME_BOUND) {
  return expression.is(Syntax::Parentheses) && expression[0].isWritten ? bare(expression[0]) : expression;
}

const SyntaxNode& core(const SyntaxNode& expression) {
  const SyntaxNode& inner = bare(expression);
  const bool isCast = inner.is(Syntax::Cast) || (inner.is(Syntax::Construct) && inner.isInteger());
  return isCast && inner.children.size() == 1 && inner[0].isWritten ? core(inner[0]) : inner;
}

const SyntaxNode& definitionOf(const SyntaxNode& expression) {
  const SyntaxNode& name = core(expression);
  const SyntaxNode* variable = name.is(Syntax::Name) && name.isAnchorWritten ? name.declaration : nullptr;
  if (!variable || !variable->is(Syntax::Variable) || !(*variable)[0].isWritten ||
      isWithin(name, *variable) || !isNeverModified(*variable))
    return name;
  return definitionOf((*variable)[0]);
}

const SyntaxNode* baseVariableOf(const SyntaxNode& access) {
  if (access.is(Syntax::Name))
    return access.declaration && access.declaration->is(Syntax::Variable) ? access.declaration : nullptr;
  const bool hasBase = access.is(Syntax::Subscript) || access.is(Syntax::Member) ||
                       access.is(Syntax::Parentheses) || access.is(Syntax::Unary, "*");
  return hasBase ? baseVariableOf(access[0]) : nullptr;
}

bool isStatement(const SyntaxNode& node) {
  const SyntaxNode& parent = *node.parent;
  if (parent.is(Syntax::If)) return &node != &parent[0];
  if (parent.is(Syntax::Loop, "do")) return &node == &parent[0];
  return parent.is(Syntax::Block) || (isLoop(parent) && &node == parent.children.back());
}

bool isEarlyExit(const SyntaxNode& statement) {
  if (!statement.is(Syntax::If)) return false;
  const SyntaxNode& arm = statement[1];
  return (arm.is(Syntax::Block) && !arm.children.empty() ? *arm.children.back() : arm).is(Syntax::Jump);
}

bool isLoop(const SyntaxNode& node) { return node.is(Syntax::For) || node.is(Syntax::Loop); }

bool isAssignment(const SyntaxNode& node) {
  return node.is(Syntax::Binary) && node.name.ends_with('=') &&
         !llvm::is_contained({"==", "!=", "<=", ">="}, node.name);
}

bool isUpdate(const SyntaxNode& node) {
  return isAssignment(node) || node.is(Syntax::Unary, "++") || node.is(Syntax::Unary, "--");
}

bool mayModify(const SyntaxNode& use) {
  if (use.is(Syntax::Unparsed)) return !use.isRead;
  const SyntaxNode& object = objectAround(use);
  const SyntaxNode& user = *object.parent;
  if (object.isRead || object.isCopied || object.value || (use.declaration && use.declaration->isConstant))
    return false;
  // A template's operands show no conversions until it is instantiated.
  const bool isInTemplate = rootOf(use).isTemplate;
  const bool isFirst = &user[0] == &object;
  switch (user.kind) {
  case Syntax::Binary: return isFirst ? isAssignment(user) : user.name == "," || user.name == ">>";
  case Syntax::Unary: return llvm::is_contained({"&", "++", "--"}, user.name);
  case Syntax::Variable: return user.typeKind == TypeKind::Reference;
  case Syntax::Cast: return !user.isCopied && (!isInTemplate || user.text().contains('&'));
  case Syntax::Construct: return !isInTemplate || user.callee == Callee::User;
  case Syntax::Call: {
    // A launch copies its sizes, and `min` and its kin their numbers.
    const bool isConfiguration = user.parent->is(Syntax::Launch) && &user == &(*user.parent)[0];
    const bool copiesIt =
        user.callee == Callee::Standard && !user.name.starts_with("operator") && user.name != "swap";
    return !isConfiguration && !(isInTemplate && copiesIt);
  }
  // The uses in a lambda's body speak for themselves.
  case Syntax::Lambda:
  case Syntax::Member:
  case Syntax::Subscript:
  case Syntax::Conditional:
  case Syntax::Size:
  case Syntax::Launch:
  case Syntax::Block:
  case Syntax::If:
  case Syntax::For:
  case Syntax::Loop: return false;
  default: return true;
  }
}

bool isNeverModified(const SyntaxNode& variable) {
  return llvm::none_of(llvm::make_pointee_range(variable.uses), mayModify);
}

bool isPure(const SyntaxNode& expression) {
  return !containsAny(expression, [](const SyntaxNode& part) {
    const bool isPlainConstruction = part.is(Syntax::Construct) && part.callee != Callee::User;
    const bool isKnown = llvm::is_contained(
        {Syntax::Absent, Syntax::Variable, Syntax::Declaration, Syntax::Name, Syntax::Builtin,
         Syntax::Literal, Syntax::Member, Syntax::Subscript, Syntax::Unary, Syntax::Binary,
         Syntax::Conditional, Syntax::Cast, Syntax::Parentheses, Syntax::Size},
        part.kind);
    const bool isLeaf = part.is(Syntax::Other) && part.children.empty();
    return isUpdate(part) || !(isKnown || isPlainConstruction || isLeaf || part.value);
  });
}

bool isPlainLiteral(const SyntaxNode& node) { return node.is(Syntax::Literal) && node.isAnchorWritten; }

bool hasSameText(const SyntaxNode& a, const SyntaxNode& b) {
  const auto squeezed = [](const SyntaxNode& node) {
    std::string text = bare(node).text().str();
    llvm::erase_if(text, llvm::isSpace);
    return text;
  };
  return a.isWritten && b.isWritten && squeezed(a) == squeezed(b);
}

bool dependsOn(const SyntaxNode& expression, NodeTest test) {
  llvm::SmallPtrSet<const SyntaxNode*, 16> seen;
  return dependsOn(expression, test, seen);
}

bool dependsOn(const SyntaxNode& expression, const SyntaxNode& variable) {
  return dependsOn(expression, [&](const SyntaxNode& part) { return part.declaration == &variable; });
}

bool dependsOnBuiltin(const SyntaxNode& expression, llvm::StringRef prefix) {
  return dependsOn(expression, [&](const SyntaxNode& part) {
    return part.is(Syntax::Builtin) && part.name.starts_with(prefix);
  });
}

Variation variationBehind(const SyntaxNode& expression) {
  Variation found = variationOf(expression);
  dependsOn(expression, [&](const SyntaxNode& part) {
    if (found || !part.is(Syntax::Name) || !part.declaration) return static_cast<bool>(found);
    found = variationOf(*part.declaration);
    const auto isOptionalChange = [&](const SyntaxNode* use) {
      return mayModify(*use) && isOptionalAt(*use, part);
    };
    if (isOptionalAt(*part.declaration, part) || llvm::any_of(part.declaration->uses, isOptionalChange))
      found = {Variation::Kind::Value, "'" + part.name + "' may differ between builds"};
    return false;
  });
  return found;
}

bool isInScope(const SyntaxNode& variable, const SyntaxNode& place) {
  const auto isVisible = [&](const SyntaxNode& each) {
    const SyntaxNode* scope =
        each.parent && each.parent->is(Syntax::Declaration) ? each.parent->parent : each.parent;
    return (!scope || isWithin(place, *scope)) && (each.file != place.file || each.end <= place.begin);
  };
  const auto hides = [&](const SyntaxNode& other) {
    return other.is(Syntax::Variable, variable.name) && &other != &variable && isVisible(other) &&
           (!variable.parent || other.begin > variable.begin);
  };
  return isVisible(variable) && !containsAny(rootOf(place), hides);
}

bool meansTheSameAt(const SyntaxNode& expression, const SyntaxNode& place) {
  // A variable that is set before both, such as a size that is read from the input, is settled.
  const auto isSettled = [&](const SyntaxNode* use) {
    if (!mayModify(*use)) return true;
    const SyntaxNode& object = objectAround(*use);
    const SyntaxNode& user = *(object.parent->is(Syntax::Unary, "&") ? object.parent : &object)->parent;
    const bool leavesNoAlias =
        isUpdate(*object.parent) || (user.is(Syntax::Call) && user.callee == Callee::Standard);
    const auto precedes = [&](const SyntaxNode& other) {
      return &rootOf(*use) != &rootOf(other) || use->begin < other.begin;
    };
    return leavesNoAlias && &rootOf(*use) == &rootOf(expression) && precedes(expression) && precedes(place) &&
           !enclosing(*use, [](const SyntaxNode& each) { return each.is(Syntax::Lambda); });
  };
  const auto mayDiffer = [&](const SyntaxNode& part) {
    if (part.is(Syntax::Name) && part.declaration && part.declaration->is(Syntax::Variable))
      return !isInScope(*part.declaration, place) ||
             isOptionalAt(*part.declaration, place) != isOptionalAt(*part.declaration, expression) ||
             (part.declaration->typeKind == TypeKind::Reference && !part.value) ||
             !llvm::all_of(part.declaration->uses, isSettled);
    const bool isLoaded = part.is(Syntax::Subscript) || part.is(Syntax::Unary, "*") ||
                          (part.is(Syntax::Member) && part[0].typeKind == TypeKind::Pointer);
    return isLoaded && !enclosing(part, [](const SyntaxNode& each) { return each.value.has_value(); });
  };
  return expression.isWritten && isPure(expression) && !containsAny(expression, mayDiffer) &&
         variationOf(expression).kind != Variation::Kind::Code;
}

std::string factorText(const SyntaxNode& expression) {
  return expression.is(Syntax::Binary, "*") ? expression.text().str() : operandText(expression);
}

std::string operandText(const SyntaxNode& expression) {
  const bool isLoose = expression.is(Syntax::Binary) || expression.is(Syntax::Conditional);
  return isLoose ? parenthesized(expression) : expression.text().str();
}

Nodes pathTo(const Position& position, llvm::ArrayRef<Position> callers, const SyntaxTree& tree) {
  Nodes path{tree.nodeAt(position)};
  for (const Position& caller : callers)
    path.push_back(tree.nodeAt(caller));
  llvm::erase(path, nullptr);
  return path;
}

std::pair<const SyntaxNode*, const SyntaxNode*> siblingsHolding(const Nodes& first, const Nodes& second) {
  // From the outermost call inward, for as long as both go through the same one.
  for (const auto [a, b] : llvm::zip(llvm::reverse(first), llvm::reverse(second))) {
    if (a == b) continue;
    const SyntaxNode* block = enclosing(
        *a, [other = b](const SyntaxNode& each) { return each.is(Syntax::Block) && isWithin(*other, each); });
    if (!block || block == b) break;
    return {childHolding(*a, *block), childHolding(*b, *block)};
  }
  return {};
}

} // namespace cudalint
