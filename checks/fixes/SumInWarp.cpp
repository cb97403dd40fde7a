// Each thread keeps what it would have added, and after the statement that holds the atomic, where the warp
// is whole again, shuffles add those values up for one lane's atomic.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"
#include "gpu/Transactions.h"

namespace cudalint::fixes {
namespace {

bool isBarrier(const SyntaxNode* statement) { return statement->is(Syntax::Call, "__syncthreads"); }

bool leavesKernel(const SyntaxNode& node) {
  return node.is(Syntax::Jump, "return") || node.is(Syntax::Jump, "goto");
}

/// The variable that `total`, `&total`, `&totals[k]` or `totals + k` leads into, if the address is the same
/// for all threads of a block, and at `place` too.
const SyntaxNode* targetOf(const SyntaxNode& address, const SyntaxNode& place) {
  const SyntaxNode* part = &bare(address);
  if (part->is(Syntax::Unary, "&")) part = &bare((*part)[0]);
  while (part->is(Syntax::Subscript) || part->is(Syntax::Binary, "+") || part->is(Syntax::Member)) {
    if (!part->is(Syntax::Member) &&
        (!meansTheSameAt((*part)[1], place) || dependsOnBuiltin((*part)[1], "threadIdx")))
      return nullptr;
    part = &bare((*part)[0]);
  }
  const SyntaxNode* variable = baseVariableOf(*part);
  if (!variable || !isInScope(*variable, place)) return nullptr;
  const bool isStorage =
      variable->isStatic && (variable->typeKind != TypeKind::Pointer || variable->children.size() > 1);
  return isStorage || (isNeverModified(*variable) && !dependsOnBuiltin(*variable, "threadIdx")) ? variable
                                                                                                : nullptr;
}

/// The body's statements from the one with the atomic, or from an early return before it, to where the sum
/// goes.
struct Stretch {
  llvm::ArrayRef<const SyntaxNode*> statements;
  llvm::ArrayRef<const SyntaxNode*> later;
  bool startsWithExit = false;
};

std::optional<Stretch> stretchAround(const SyntaxNode& call, const SyntaxNode& body) {
  const llvm::ArrayRef<const SyntaxNode*> all = body.children;
  const size_t own =
      llvm::find_if(all, [&](const SyntaxNode* each) { return isWithin(call, *each); }) - all.begin();
  const size_t exit =
      llvm::find_if(all, [](const SyntaxNode* each) { return containsAny(*each, leavesKernel); }) -
      all.begin();
  if (exit > own) return Stretch{all.slice(own, 1), all.drop_front(own + 1)};
  const SyntaxNode& test = *all[exit];
  const bool onlyReturns = isEarlyExit(test) && test[2].is(Syntax::Absent) &&
                           (test[1].is(Syntax::Jump) || test[1].children.size() == 1);
  if (exit == own || !onlyReturns || findAll(body, leavesKernel).size() != 1) return std::nullopt;
  return Stretch{all.drop_front(exit), {}, true};
}

/// The addition comes later and from another thread, which nothing may notice before the next barrier.
bool auditDelay(const SyntaxNode& call, const SyntaxNode& target, const Stretch& stretch, Audit& audit) {
  const auto notices = [&](const SyntaxNode& node) {
    const bool isOtherSum = enclosing(node, [&](const SyntaxNode& each) {
      return each.is(Syntax::Call, call.name) && isStatement(each) && isWithin(node, each[0]);
    });
    return involvesOtherThreads(node) || (isAtomicCall(node) && !isStatement(node)) ||
           (node.declaration == &target && !isOtherSum);
  };
  // The shuffles of an earlier fix of this kind order no memory.
  const auto matters = [&](const SyntaxNode& node) {
    return notices(node) && !node.name.starts_with("__shfl");
  };
  for (const SyntaxNode* statement :
       llvm::concat<const SyntaxNode* const>(stretch.statements, stretch.later.take_until(isBarrier)))
    audit.require(!reaches(*statement, matters),
                  placeOf(*statement) + " may count on when, or by which thread, the value is added");
  return audit.holds();
}

} // namespace

FixOffer sumInWarp(const CheckContext& context, const MeasuredAccess& measured) {
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  const auto isAddition = [&](const SyntaxNode& node) {
    return isAtomicCall(node) && node.name.starts_with("atomicAdd") && node.children.size() == 2 &&
           node.isWritten && node.file->positionAt(node.begin).line == measured.access.site.position.line;
  };
  const Nodes calls =
      function && measured.access.site.callers.empty() ? findAll(*function, isAddition) : Nodes();
  if (calls.size() != 1 || !isStatement(*calls.front())) return std::nullopt;
  const SyntaxNode& call = *calls.front();
  const std::optional<Stretch> stretch = stretchAround(call, *function->children.back());
  const SyntaxNode* target = stretch ? targetOf(call[0], *stretch->statements.front()) : nullptr;
  if (!target || enclosing(call, [](const SyntaxNode& each) { return each.is(Syntax::Lambda); }))
    return std::nullopt;
  const std::string type = call.type.empty() || variationOf(*target) ? elementTypeOf(*target) : call.type;
  if (type.empty() || measured.access.bytes < 4) return std::nullopt;

  Audit audit(context);
  const std::optional<Dim3> block = fixedBlockOf(*function, context, audit);
  if (!audit.require(block && block->z == 1 && block->count() % gpu::kWarpSize == 0,
                     "shuffles need whole warps, which the launches do not show") ||
      !audit.seesWholeKernel(*function) || !auditDelay(call, *target, *stretch, audit))
    return audit.refusal();
  const bool isExact = call.isInteger() && !variationOf(*target);
  if (!isExact) audit.doubt("floating-point numbers are added in another order");
  audit.compares(*function).reordersSums = !isExact;

  const SyntaxNode& first = *stretch->statements.front();
  const SyntaxNode& last = *stretch->statements.back();
  const bool isUnconditional = &first == &call;
  const std::string sum = freshName("warpSum", function);
  const std::string lane =
      block->x % gpu::kWarpSize == 0 ? "threadIdx.x" : "(threadIdx.y * blockDim.x + threadIdx.x)";
  Patch patch;
  // A warp with nothing to add may have had no right to the address.
  const std::string ending =
      llvm::formatv("for (int {1} = 16; {1} > 0; {1} /= 2)\n\t{0} += __shfl_down_sync(0xffffffff, {0}, "
                    "{1});\nif ({2} % 32 == 0{3}) {4};",
                    sum, freshName("offset", function), lane, isUnconditional ? "" : " && " + sum + " != 0",
                    textWith(call, {{&call[1], sum}}, patch));
  const std::string start =
      type + " " + sum + " = " + (isUnconditional ? textWith(call[1], {}, patch) : "0") + ";";
  const std::string addition = sum + " += " + textWith(call[1], {}, patch);
  if (isUnconditional) {
    patch.replaceStatements(first, last, start + "\n" + ending);
  } else if (stretch->startsWithExit) {
    const std::string guard =
        negationOf(first[0], [&](const SyntaxNode& part) { return textWith(part, {}, patch); });
    // What stands between the return and the next statement is comment.
    const llvm::StringRef comment =
        first.file->text.slice(endOfStatement(first), stretch->statements[1]->begin).trim();
    const std::string rest =
        (comment.empty() ? "" : comment.str() + "\n") +
        textWith(*stretch->statements[1], endOfStatement(last), {{&call, addition}}, patch);
    patch.replaceStatements(first, last,
                            start + "\nif (" + guard + ") {\n" + nested(rest) + "\n}\n" + ending);
  } else {
    patch.replace(call, addition);
    patch.surround(first, start, ending);
  }
  return audit.offer(patch, "add up within each warp first", Safety::Safe);
}

} // namespace cudalint::fixes
