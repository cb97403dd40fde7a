// The index is a variable of the form `blockIdx.x * blockDim.x + threadIdx.x`, and its bound is what the
// launch divides to size the grid. Threads that work alone return early; where they work together, every one
// must go on, so each access is guarded by itself.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Intervals.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/ZeroFill.h"

namespace cudalint::fixes {
namespace {

struct Guard {
  const SyntaxNode* index;
  unsigned axis;
  std::string bound;
};

/// A host expression, in the kernel's own names; empty if the kernel is not told its value.
std::string inKernelTerms(const SyntaxNode& expression, const SyntaxNode& launch,
                          const SyntaxNode& function) {
  for (size_t index = 1; index < std::min(launch.children.size(), function.children.size()); ++index) {
    const SyntaxNode& parameter = function[index - 1];
    if (parameter.isInteger() && !parameter.name.empty() && isNeverModified(parameter) &&
        hasSameText(definitionOf(launch[index]), definitionOf(expression)) &&
        (!expression.value || hasSameText(core(launch[index]), core(expression))))
      return parameter.name;
  }
  if (expression.value && meansTheSameAt(expression, *function.children.back()))
    return factorText(expression);
  const SyntaxNode& value = definitionOf(expression);
  if (!value.is(Syntax::Binary, "*")) return value.value && value.isWritten ? factorText(value) : "";
  const std::string left = inKernelTerms(value[0], launch, function);
  const std::string right = inKernelTerms(value[1], launch, function);
  return left.empty() || right.empty() ? "" : left + " * " + right;
}

/// Without a launch, only a lone integer that has no other use can be the length.
std::string lengthParameterOf(const SyntaxNode& function) {
  Nodes integers = function.children;
  llvm::erase_if(integers, [](const SyntaxNode* each) { return !each->isInteger(); });
  return integers.size() == 1 && integers.front()->uses.empty() ? integers.front()->name : "";
}

std::string boundAlong(unsigned axis, const SyntaxNode& function, const Run& run,
                       const CheckContext& context) {
  if (!run.launch) return axis == 0 ? lengthParameterOf(function) : "";
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  const SyntaxNode* extent = launch ? extentOf(*launch, LaunchPart::Grid, axis) : nullptr;
  const SyntaxNode* items = extent ? itemsOf(*extent) : nullptr;
  const bool isOnePerThread = !run.covers[axis] || run.covers[axis]->divisor == run.block[axis];
  return items && isOnePerThread ? inKernelTerms(*items, *launch, function) : "";
}

/// Whether that launch too covers as many items as the bound says, or stays below it.
bool agreesWithBound(const SyntaxNode& launch, const Guard& guard, const SyntaxNode& function) {
  const SyntaxNode* grid = extentOf(launch, LaunchPart::Grid, guard.axis);
  const SyntaxNode* block = extentOf(launch, LaunchPart::Block, guard.axis);
  if (!grid) return false;
  if (const SyntaxNode* items = itemsOf(*grid);
      items && inKernelTerms(*items, launch, function) == guard.bound)
    return true;
  const auto isBound = [&](const SyntaxNode* parameter) {
    return parameter->is(Syntax::Variable, guard.bound);
  };
  const size_t argument = llvm::find_if(function.children, isBound) - function.children.begin() + 1;
  if (!block || argument >= launch.children.size()) return false;
  const std::optional<int64_t> blocks = definitionOf(*grid).value;
  const std::optional<int64_t> threads = definitionOf(*block).value;
  return blocks && threads &&
         definitionOf(launch[argument]).value >= static_cast<double>(*blocks) * static_cast<double>(*threads);
}

/// Threads past the end must have no work that is not tied to their index, such as writing a sentinel.
bool auditEarlyReturn(const SyntaxNode& function, llvm::ArrayRef<Guard> guards, Audit& audit) {
  const auto usesIndex = [&](const SyntaxNode& code) {
    return llvm::any_of(guards, [&](const Guard& guard) { return dependsOn(code, *guard.index); });
  };
  const auto isOfFirstThread = [](const KnownComparison& fact) {
    return fact.comparison == "==" && fact.right->value == 0 && dependsOnBuiltin(*fact.left, "threadIdx");
  };
  const auto isPastTheEnd = [&](const KnownComparison& fact) {
    return llvm::any_of(guards, [&](const Guard& guard) {
      return core(*fact.left).declaration == guard.index && fact.right->text() == guard.bound &&
             fact.comparison != "<";
    });
  };
  const Nodes effects = outwardEffectsOf(function);
  return audit.understandsParts(
      function, [&](const SyntaxNode& node) { return llvm::is_contained(effects, &node); },
      [&](const SyntaxNode& effect) {
        const std::vector<KnownComparison> facts = factsAt(effect);
        return effect.end <= guards.back().index->begin ||
               (llvm::none_of(facts, isPastTheEnd) &&
                (usesIndex(effect) || llvm::any_of(facts, isOfFirstThread)));
      });
}

const SyntaxNode* indexAlong(unsigned axis, const SyntaxNode& function) {
  const Nodes indices = findAll(function, [&](const SyntaxNode& node) {
    return node.is(Syntax::Variable) && isGlobalIndex(node[0], axis) && isNeverModified(node) &&
           node.parent->parent == function.children.back();
  });
  return indices.size() == 1 ? indices.front() : nullptr;
}

std::string conditionOf(llvm::ArrayRef<Guard> guards, llvm::StringRef comparison, llvm::StringRef joint) {
  std::string condition;
  for (const Guard& guard : guards)
    condition += ((condition.empty() ? "" : joint) + guard.index->name + comparison + guard.bound).str();
  return condition;
}

bool guardAlone(const SyntaxNode& access, llvm::ArrayRef<Guard> guards, const Nodes& stores, Nodes& filled,
                Patch& patch) {
  std::vector<Guard> needed;
  llvm::copy_if(guards, std::back_inserter(needed),
                [&](const Guard& guard) { return dependsOn(access, *guard.index); });
  if (needed.empty()) return false;
  const std::string condition = conditionOf(needed, " < ", " && ");
  const SyntaxNode& statement = statementOf(access);
  if (isUpdate(statement) && llvm::is_contained(stores, &statement[0])) {
    if (&access != &statement[0]) return true;
    patch.wrap(statement, "if (" + condition + ") ", "");
    return statement.parent->is(Syntax::Block) &&
           !containsAny(*statement.children.back(),
                        [](const SyntaxNode& part) { return !isEffectless(part); });
  }
  filled.push_back(&access);
  const bool isWholeValue = isAssignment(*access.parent) || access.parent->is(Syntax::Variable);
  patch.wrap(access, (isWholeValue ? "" : "(") + condition + " ? ", isWholeValue ? " : 0" : " : 0)");
  return access.isRead;
}

bool guardEach(const Kernel& kernel, llvm::ArrayRef<Guard> guards, const CheckContext& context, Patch& patch,
               Audit& audit) {
  Nodes accesses;
  Nodes stores;
  for (const Access& access : kernel.accesses) {
    if (access.unguardedAxes == 0) continue;
    const SyntaxNode* node = syntaxOf(access, kernel, context);
    if (!node || !access.site.callers.empty() || access.op == AccessOp::Atomic) return false;
    accesses.push_back(node);
    if (access.op == AccessOp::Store) stores.push_back(node);
  }
  Nodes filled;
  return llvm::all_of(
             accesses,
             [&](const SyntaxNode* each) { return guardAlone(*each, guards, stores, filled, patch); }) &&
         auditZeroFill(filled, stores, audit);
}

} // namespace

FixOffer addBoundsGuard(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  if (!function) return std::nullopt;
  unsigned axes = 0;
  for (const Access& access : kernel.accesses)
    axes |= access.unguardedAxes;
  std::vector<Guard> guards;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if ((axes >> axis & 1) == 0) continue;
    guards.push_back({indexAlong(axis, *function), axis, boundAlong(axis, *function, run, context)});
    if (!guards.back().index || guards.back().bound.empty()) return std::nullopt;
  }
  if (guards.empty()) return std::nullopt;
  std::ranges::sort(guards, {}, [](const Guard& guard) { return guard.index->anchor; });

  Audit audit(context);
  if (!audit.seesWholeKernel(*function) || !audit.seesAllLaunches(*function)) return audit.refusal();
  for (const SyntaxNode* launch : function->uses)
    for (const Guard& guard : guards)
      audit.require(!isLaunch(*launch) || agreesWithBound(*launch, guard, *function),
                    "the launch at " + placeOf(*launch) + " does not take '" + guard.bound +
                        "' for the length");
  Patch patch;
  if (isCooperative(kernel, *function)) {
    if (!guardEach(kernel, guards, context, patch, audit)) return audit.refusal();
  } else if (auditEarlyReturn(*function, guards, audit)) {
    patch.surround(*guards.back().index->parent, "",
                   "if (" + conditionOf(guards, " >= ", " || ") + ") return;");
  }
  return audit.offer(patch, "test that " + conditionOf(guards, " < ", " and "));
}

} // namespace cudalint::fixes
