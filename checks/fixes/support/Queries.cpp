#include "checks/fixes/support/Queries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

bool isStatement(const SyntaxNode& node) {
  const SyntaxNode& parent = *node.parent;
  if (parent.is(Syntax::If)) return &node != &parent[0];
  return parent.is(Syntax::Block) || (isLoop(parent) && &node == parent.children.back());
}

/// The outermost expression that still names the variable or a field of it.
const SyntaxNode& objectAround(const SyntaxNode& use LLVM_LIFETIME_BOUND) {
  const SyntaxNode& parent = *use.parent;
  const bool isPart = parent.is(Syntax::Member) && use.typeKind != TypeKind::Pointer;
  return isPart || parent.is(Syntax::Parentheses) ? objectAround(parent) : use;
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
  if (access.is(Syntax::Name)) return access.declaration;
  const bool hasBase = access.is(Syntax::Subscript) || access.is(Syntax::Member) ||
                       access.is(Syntax::Parentheses) || access.is(Syntax::Unary, "*");
  return hasBase ? baseVariableOf(access[0]) : nullptr;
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
  const SyntaxNode& object = objectAround(use);
  const SyntaxNode& user = *object.parent;
  if (object.isRead || object.value) return false;
  if (isUpdate(user)) return &user[0] == &object;
  if (user.is(Syntax::Variable)) return user.typeKind == TypeKind::Reference;
  if (!user.is(Syntax::Call)) return user.is(Syntax::Unary, "&");
  // In a template a call may be unresolved; a launch copies its sizes, and `min` and its kin their integers.
  const bool isConfiguration = user.parent->is(Syntax::Launch) && &user == &(*user.parent)[0];
  const bool isLibraryFunction =
      !user.declaration && !user.name.starts_with("operator") && user.name != "swap";
  return !isConfiguration && !(rootOf(use).isTemplate && isLibraryFunction && object.isInteger());
}

bool isNeverModified(const SyntaxNode& variable) {
  return llvm::none_of(llvm::make_pointee_range(variable.uses), mayModify);
}

bool isPure(const SyntaxNode& expression) {
  return !containsAny(expression, [](const SyntaxNode& part) {
    return isUpdate(part) || (part.is(Syntax::Call) && !part.value);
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
  // A variable that is set before the expression, such as a size that is read from the input, is settled.
  const auto changesLater = [&](const SyntaxNode* use) {
    return mayModify(*use) && (&rootOf(*use) != &rootOf(expression) || use->begin > expression.begin);
  };
  const auto mayDiffer = [&](const SyntaxNode& part) {
    if (part.is(Syntax::Name) && part.declaration)
      return !isInScope(*part.declaration, place) || llvm::any_of(part.declaration->uses, changesLater);
    const bool isLoaded = part.is(Syntax::Subscript) || part.is(Syntax::Unary, "*") ||
                          (part.is(Syntax::Member) && part[0].typeKind == TypeKind::Pointer);
    return isLoaded && !enclosing(part, [](const SyntaxNode& each) { return each.value.has_value(); });
  };
  return expression.isWritten && isPure(expression) && !containsAny(expression, mayDiffer);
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
