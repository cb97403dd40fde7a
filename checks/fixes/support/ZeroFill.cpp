#include "checks/fixes/support/ZeroFill.h"

#include "checks/fixes/support/Effects.h"

#include <set>

namespace cudalint {
namespace {

struct Filler {
  bool isZero = true;
  /// It has gone through shared memory or a shuffle, so a thread with real data may hold it.
  bool isShared = false;

  auto operator<=>(const Filler&) const = default;
};

class Follower {
public:
  Follower(const Nodes& loads, const Nodes& guardedStores) : loads_(loads), guardedStores_(guardedStores) {}

  /// The first node that a filler must not get to, or null.
  const SyntaxNode* findMisuse() {
    // What an operation does to a filler depends on whether its other operand is one, so first find them all.
    for (int pass = 0; pass < 2; ++pass) {
      followed_.clear();
      misuse_ = nullptr;
      for (const SyntaxNode* load : loads_)
        follow(*load, {});
    }
    return misuse_;
  }

private:
  bool mayBeFiller(const SyntaxNode& value) const { return fillers_.contains(&value); }

  void check(bool isHarmless, const SyntaxNode& node) {
    if (!isHarmless && !misuse_) misuse_ = &node;
  }

  void follow(const SyntaxNode& value, Filler filler) {
    fillers_.insert(&value);
    if (!followed_.emplace(&value, filler).second || isStatement(value)) return;
    const SyntaxNode& user = *value.parent;
    if (user.is(Syntax::Parentheses) || user.is(Syntax::Cast) || user.is(Syntax::Member) ||
        user.is(Syntax::Unary, "-")) {
      follow(user, filler);
    } else if (user.is(Syntax::Variable)) {
      check(user.typeKind != TypeKind::Reference, user);
      followReads(user, filler);
    } else if (isAssignment(user)) {
      followAssignment(user, value, filler);
    } else if (user.is(Syntax::Binary)) {
      follow(user, combine(user, value, filler));
    } else if (user.is(Syntax::Conditional)) {
      const bool isTest = &user[0] == &value;
      check(!isTest || (!filler.isShared && isPure(user)), user);
      follow(user, {filler.isZero && !isTest, filler.isShared});
    } else if (user.is(Syntax::Call)) {
      followArgument(user, value, filler);
    } else if (user.is(Syntax::Jump, "return")) {
      for (const SyntaxNode* call : rootOf(user).uses)
        if (call->is(Syntax::Call)) follow(*call, filler);
    } else {
      check(false, user);
    }
  }

  Filler combine(const SyntaxNode& operation, const SyntaxNode& value, Filler filler) {
    const SyntaxNode& other = operation[&operation[0] == &value ? 1 : 0];
    const llvm::StringRef name = llvm::StringRef(operation.name).take_front(isAssignment(operation) ? 1 : 3);
    const bool isSum = name == "+" || name == "-";
    if (filler.isShared && (mayBeFiller(other) || isAssignment(operation))) {
      const SyntaxNode* source = baseVariableOf(core(value));
      const SyntaxNode* otherSource = baseVariableOf(core(other));
      const bool isTermOfDotProduct = name == "*" && source && otherSource && source != otherSource &&
                                      source->isShared && otherSource->isShared;
      const bool scalesItself = isAssignment(operation) && &operation[0] == &value && !mayBeFiller(other);
      check(scalesItself || (filler.isZero && (isSum || isTermOfDotProduct)), operation);
    }
    filler.isZero &= name == "*" || (name == "/" && &operation[0] == &value) ||
                     (isSum && (mayBeFiller(other) || (isAssignment(operation) && &operation[1] == &value)));
    return filler;
  }

  void followAssignment(const SyntaxNode& assignment, const SyntaxNode& value, Filler filler) {
    const SyntaxNode& target = assignment[0];
    if (llvm::is_contained(guardedStores_, &target) && (!filler.isShared || assignment.name == "=")) return;
    if (assignment.name != "=") filler = combine(assignment, value, filler);
    const SyntaxNode* variable = baseVariableOf(target);
    if (variable && variable->isShared) {
      check(filler.isZero, assignment);
      followReads(*variable, {filler.isZero, true});
    } else if (variable && updatesLocalOf(assignment, rootOf(assignment))) {
      followReads(*variable, filler);
    } else {
      // Only the kernel's own pointers are known to lead to a result, and not to shared memory.
      check(filler.isShared && variable && variable->parent == &rootOf(*loads_.front()), assignment);
    }
    follow(assignment, filler);
  }

  void followReads(const SyntaxNode& variable, Filler filler) {
    for (const SyntaxNode* use : variable.uses) {
      const SyntaxNode* element = use;
      while (element->parent->is(Syntax::Subscript) && &(*element->parent)[0] == element)
        element = element->parent;
      check(element->typeKind != TypeKind::Pointer && !use->is(Syntax::Unparsed), *use);
      if (!use->is(Syntax::Unparsed) &&
          (!element->parent->is(Syntax::Binary, "=") || &(*element->parent)[0] != element))
        follow(*element, filler);
    }
  }

  void followArgument(const SyntaxNode& call, const SyntaxNode& value, Filler filler) {
    const size_t index = llvm::find(call.children, &value) - call.children.begin();
    const SyntaxNode* function =
        call.callee == Callee::User && !call.callsMethod ? call.declaration : nullptr;
    if (function && index + 1 < function->children.size()) {
      check((*function)[index].typeKind != TypeKind::Reference, call);
      followReads((*function)[index], filler);
    } else if (call.callee == Callee::Standard && call.name.starts_with("__shfl")) {
      check(filler.isZero && index == (call.name.ends_with("_sync") ? 1 : 0), call);
      follow(call, {filler.isZero, true});
    } else if (isAtomicCall(call)) {
      check(filler.isZero && call.name.starts_with("atomicAdd") && index == 1, call);
    } else {
      const auto isOtherFiller = [&](const SyntaxNode* each) { return each != &value && mayBeFiller(*each); };
      check(isEffectless(call) && !(filler.isShared && llvm::any_of(call.children, isOtherFiller)), call);
      follow(call, {filler.isZero && llvm::is_contained({"fabs", "fabsf", "abs", "sqrt", "sqrtf"}, call.name),
                    filler.isShared});
    }
  }

  const Nodes& loads_;
  const Nodes& guardedStores_;
  std::set<const SyntaxNode*> fillers_;
  std::set<std::pair<const SyntaxNode*, Filler>> followed_;
  const SyntaxNode* misuse_ = nullptr;
};

} // namespace

bool auditZeroFill(const Nodes& loads, const Nodes& guardedStores, Audit& audit) {
  const SyntaxNode* misuse = Follower(loads, guardedStores).findMisuse();
  return audit.require(!misuse, "a zero in place of a missing element could change the result at " +
                                    (misuse ? placeOf(*misuse) : ""));
}

} // namespace cudalint
