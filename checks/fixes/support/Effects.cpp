#include "checks/fixes/support/Effects.h"

#include "checks/fixes/support/Builds.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

/// Of helpers and references within one another.
constexpr unsigned kDeepest = 6;

bool isEffectless(const SyntaxNode& node, unsigned depth);

bool isEffectlessCall(const SyntaxNode& call, unsigned depth) {
  const auto takesValue = [](const SyntaxNode* argument) {
    return argument->typeKind != TypeKind::Pointer && !mayModify(*argument);
  };
  if (call.value || call.name == "__assert_fail") return true;
  if (call.callee == Callee::Standard)
    return !involvesOtherThreads(call) && !call.name.starts_with("clock") &&
           llvm::all_of(call.children, takesValue);
  const SyntaxNode* function = call.declaration;
  if (call.callee != Callee::User || !function || !function->is(Syntax::Function) || call.callsMethod ||
      depth == kDeepest || llvm::any_of(call.children, [](const SyntaxNode* argument) {
        return argument->typeKind == TypeKind::Pointer;
      }))
    return false;
  return !containsAny(*function, [&](const SyntaxNode& part) {
    const SyntaxNode* variable = part.is(Syntax::Name) ? part.declaration : nullptr;
    return part.is(Syntax::Builtin) || (variable && variable->isShared) ||
           !(isEffectless(part, depth + 1) || updatesLocalOf(part, *function));
  });
}

bool isEffectless(const SyntaxNode& node, unsigned depth) {
  if (node.is(Syntax::Call)) return isEffectlessCall(node, depth);
  if (node.is(Syntax::Construct)) return node.callee == Callee::Standard || node.callee == Callee::Unknown;
  return !isUpdate(node) && !node.is(Syntax::Assembly) && !node.is(Syntax::Launch) &&
         !node.is(Syntax::Unparsed);
}

bool keepsAddressPrivate(const SyntaxNode& element, Atomics atomics, unsigned depth);

bool aliasKeepsAddressPrivate(const SyntaxNode& variable, Atomics atomics, unsigned depth) {
  const auto keepsIt = [&](const SyntaxNode* use) { return keepsAddressPrivate(*use, atomics, depth + 1); };
  // A structured binding has no name, and the names that it gives are not followed.
  const auto isHarmless = [&](const SyntaxNode* alias) {
    return alias->typeKind != TypeKind::Reference ||
           (depth < kDeepest && !alias->name.empty() && llvm::all_of(alias->uses, keepsIt));
  };
  return isHarmless(&variable) && llvm::all_of(variable.instances, isHarmless);
}

bool callKeepsAddressPrivate(const SyntaxNode& call, const SyntaxNode& argument, Atomics atomics,
                             unsigned depth) {
  // `min` and `operator=` hand their argument back.
  if (call.callee == Callee::Standard)
    return call.typeKind != TypeKind::Pointer && !llvm::is_contained({"ref", "cref", "tie"}, call.name) &&
           keepsAddressPrivate(call, atomics, depth);
  const SyntaxNode* function = call.declaration;
  if (call.callee != Callee::User || !function || !function->is(Syntax::Function) ||
      isOptionalAt(*function, call) || (call.callsMethod && call.name.starts_with("operator")))
    return false;
  const size_t index = llvm::find(call.children, &argument) - call.children.begin();
  return index + 1 < function->children.size() &&
         aliasKeepsAddressPrivate((*function)[index], atomics, depth);
}

bool keepsAddressPrivate(const SyntaxNode& element, Atomics atomics, unsigned depth) {
  if (element.is(Syntax::Unparsed)) return false;
  if (element.isCopied || element.isConverted) return element.isCopied;
  const SyntaxNode& user = *element.parent;
  const bool isFirst = &user[0] == &element;
  const auto passesOn = [&] { return keepsAddressPrivate(user, atomics, depth); };
  if (user.is(Syntax::Parentheses) || (isUpdate(user) && isFirst)) return passesOn();
  if (user.is(Syntax::Subscript)) return !isFirst || passesOn();
  if (user.is(Syntax::Size)) return true;
  if (element.typeKind == TypeKind::Pointer) return isStatement(element);
  switch (user.kind) {
  case Syntax::Member: return passesOn();
  case Syntax::Conditional: return isFirst || passesOn();
  case Syntax::Binary: return user.name != "," || isFirst || passesOn();
  case Syntax::Unary:
    return user.name != "&" ||
           (atomics == Atomics::Allowed && isAtomicCall(*user.parent) && &(*user.parent)[0] == &user);
  case Syntax::Cast: return user.isCopied && !user.type.empty();
  case Syntax::Variable: return aliasKeepsAddressPrivate(user, atomics, depth);
  case Syntax::Call:
  case Syntax::Construct: return callKeepsAddressPrivate(user, element, atomics, depth);
  case Syntax::Block:
  case Syntax::If:
  case Syntax::For:
  case Syntax::Loop: return true;
  default: return isStatement(element);
  }
}

} // namespace

bool involvesOtherThreads(const SyntaxNode& node) {
  if (node.is(Syntax::Assembly) || (node.callee == Callee::Library && !node.value)) return true;
  const llvm::StringRef name = node.name;
  return node.callee == Callee::Standard &&
         (name.contains("sync") || name.contains("fence") || name.contains("barrier") ||
          name.starts_with("__shfl") ||
          llvm::is_contained({"__ballot", "__any", "__all", "__activemask"}, name));
}

bool isAtomicCall(const SyntaxNode& node) {
  return node.is(Syntax::Call) && node.callee == Callee::Standard && node.name.starts_with("atomic");
}

bool isEffectless(const SyntaxNode& node) { return isEffectless(node, 0); }

bool updatesLocalOf(const SyntaxNode& node, const SyntaxNode& scope) {
  const bool isOperator = node.callee == Callee::Standard &&
                          llvm::StringRef(node.name).starts_with("operator") && node.name.ends_with('=');
  if (!isUpdate(node) && !isOperator) return false;
  const SyntaxNode* variable = baseVariableOf(node[0]);
  if (!variable || variable->isStatic || variable->typeKind == TypeKind::Reference ||
      !isWithin(*variable, scope))
    return false;
  // Through the variable's own array, but through no pointer.
  const bool isArray = variable->children.size() > 1 && !variable->parent->is(Syntax::Function);
  for (const SyntaxNode* part = &node[0]; !part->is(Syntax::Name); part = &(*part)[0])
    if ((*part)[0].typeKind == TypeKind::Pointer ? !isArray || (*part)[0].isRead
                                                 : part->is(Syntax::Subscript) || part->is(Syntax::Unary))
      return false;
  return true;
}

Nodes outwardEffectsOf(const SyntaxNode& function) {
  return findAll(function, [&](const SyntaxNode& node) {
    return !isEffectless(node) && !updatesLocalOf(node, function);
  });
}

bool keepsAddressPrivate(const SyntaxNode& element, Atomics atomics) {
  return keepsAddressPrivate(element, atomics, 0);
}

bool reaches(const SyntaxNode& code, NodeTest test) {
  llvm::SetVector<const SyntaxNode*> bodies;
  bodies.insert(&code);
  for (size_t next = 0; next < bodies.size(); ++next) {
    const SyntaxNode& body = *bodies[next];
    bodies.insert_range(body.instances);
    const auto passes = [&](const SyntaxNode& part) {
      if (part.declaration && part.declaration->is(Syntax::Function)) bodies.insert(part.declaration);
      return test(part);
    };
    if (containsAny(body, passes)) return true;
  }
  return false;
}

} // namespace cudalint
