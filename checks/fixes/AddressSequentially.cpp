// A tree reduction with a doubling stride, whether a remainder or a product picks its threads, leaves the
// same total in element 0 as one with a halving stride in which the first threads do the work.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"

namespace cudalint::fixes {
namespace {

bool names(const SyntaxNode& expression, const SyntaxNode& variable) {
  return core(expression).is(Syntax::Name) && core(expression).declaration == &variable;
}

bool isThread(const SyntaxNode& expression) {
  return definitionOf(expression).is(Syntax::Builtin, "threadIdx.x");
}

/// `for (int s = 1; s < width; s *= 2)`.
const SyntaxNode* doublingCounterOf(const SyntaxNode& loop) {
  if (!loop.is(Syntax::For) || !loop[0].is(Syntax::Declaration) || loop[0].children.size() != 1)
    return nullptr;
  const SyntaxNode& counter = loop[0][0];
  const SyntaxNode& step = loop[2];
  const bool doubles = (step.is(Syntax::Binary, "*=") && step[1].value == 2) ||
                       (step.is(Syntax::Binary, "<<=") && step[1].value == 1);
  return doubles && names(step[0], counter) && counter[0].value == 1 && loop[1].is(Syntax::Binary, "<") &&
                 names(loop[1][0], counter) &&
                 llvm::count_if(llvm::make_pointee_range(counter.uses), mayModify) == 1
             ? &counter
             : nullptr;
}

/// The factors of a product besides 2 and the counter, if it has both.
std::optional<Nodes> factorsBesideSpan(const SyntaxNode& expression, const SyntaxNode& counter) {
  const SyntaxNode& product = definitionOf(expression);
  if (product.is(Syntax::Binary, "<<") && names(product[0], counter) && product[1].value == 1) return Nodes();
  Nodes factors = operandsOf(product, "*");
  const auto take = [&](NodeTest test) {
    const auto found = llvm::find_if(factors, [&](const SyntaxNode* each) { return test(*each); });
    if (found == factors.end()) return false;
    factors.erase(found);
    return true;
  };
  return take([](const SyntaxNode& each) { return each.value == 2; }) &&
                 take([&](const SyntaxNode& each) { return names(each, counter); })
             ? std::optional(factors)
             : std::nullopt;
}

struct Round {
  const SyntaxNode* thread = nullptr;
  /// The index of the element that takes in its partner.
  const SyntaxNode* own = nullptr;
};

class Reduction {
public:
  Reduction(const SyntaxNode& counter, uint64_t threads) : counter_(counter), threads_(threads) {}

  bool isWidth(const SyntaxNode& expression) const {
    return expression.value == threads_ || definitionOf(expression).is(Syntax::Builtin, "blockDim.x");
  }

  /// `tid % (2 * s) == 0`, perhaps with `&& tid + s < width`; or `index < width` with `index = 2 * s * tid`.
  std::optional<Round> roundOf(const SyntaxNode& condition) const {
    const Nodes tests = operandsOf(condition, "&&");
    const SyntaxNode& test = bare(*tests.front());
    if (tests.size() == 1 && test.is(Syntax::Binary, "<") && isWidth(test[1])) {
      const std::optional<Nodes> rest = factorsBesideSpan(test[0], counter_);
      return rest && rest->size() == 1 && isThread(*rest->front())
                 ? std::optional(Round{rest->front(), &test[0]})
                 : std::nullopt;
    }
    const bool isZeroTest =
        (test.is(Syntax::Binary, "==") && test[1].value == 0) || test.is(Syntax::Unary, "!");
    if (!isZeroTest || !bare(test[0]).is(Syntax::Binary, "%")) return std::nullopt;
    const SyntaxNode& remainder = bare(test[0]);
    const auto alwaysHolds = [&](const SyntaxNode* each) {
      return bare(*each).is(Syntax::Binary, "<") && isPartner(bare(*each)[0], remainder[0]) &&
             isWidth(bare(*each)[1]);
    };
    return isThread(remainder[0]) && factorsBesideSpan(remainder[1], counter_) == Nodes() &&
                   llvm::all_of(llvm::drop_begin(tests), alwaysHolds)
               ? std::optional(Round{&remainder[0], &remainder[0]})
               : std::nullopt;
  }

  bool isPartner(const SyntaxNode& index, const SyntaxNode& own) const {
    const Nodes terms = operandsOf(index, "+");
    return terms.size() == 2 && ((hasSameText(*terms[0], own) && names(*terms[1], counter_)) ||
                                 (hasSameText(*terms[1], own) && names(*terms[0], counter_)));
  }

  /// The elements that `a[own] += a[own + s]` or its like names; empty unless the order of operands is free.
  Nodes elementsOf(const SyntaxNode& update, const SyntaxNode& own) const {
    if (!isAssignment(update)) return {};
    const SyntaxNode& join = update.name == "=" ? bare(update[1]) : update;
    const llvm::StringRef name = llvm::StringRef(join.name).rtrim('=');
    const bool isExtreme = join.callee == Callee::Standard &&
                           llvm::is_contained({"min", "max", "fmin", "fmax", "fminf", "fmaxf"}, name);
    const bool isOperator = join.is(Syntax::Binary) && llvm::is_contained({"+", "*", "|", "&", "^"}, name);
    if (!(isExtreme || isOperator) || join.children.size() != 2) return {};
    const Nodes operands{&update[0], &bare(join[0]), &bare(join[1])};
    const auto isElement = [&](const SyntaxNode* each) {
      return each->is(Syntax::Subscript) && hasSameText((*each)[0], update[0][0]);
    };
    if (!update[0].is(Syntax::Subscript) || !llvm::all_of(operands, isElement)) return {};
    const auto isOwn = [&](const SyntaxNode* each) { return hasSameText((*each)[1], own); };
    const auto isOther = [&](const SyntaxNode* each) { return isPartner((*each)[1], own); };
    return isOwn(operands[0]) && llvm::count_if(operands, isOwn) == 2 && llvm::any_of(operands, isOther)
               ? operands
               : Nodes();
  }

private:
  const SyntaxNode& counter_;
  uint64_t threads_;
};

Nodes statementsOf(const SyntaxNode& arm) { return arm.is(Syntax::Block) ? arm.children : Nodes{&arm}; }

/// The other elements end with other partial results, so only the first may be read afterwards.
bool auditArray(const SyntaxNode& element, const SyntaxNode& loop, Audit& audit) {
  const SyntaxNode* array = baseVariableOf(element);
  const auto isUnderstood = [&](const SyntaxNode& use) {
    if (!use.is(Syntax::Name) || &rootOf(use) != &rootOf(loop) || !use.parent->is(Syntax::Subscript) ||
        use.parent->parent->is(Syntax::Unary, "&"))
      return false;
    const SyntaxNode& named = *use.parent;
    const bool isOverwritten = named.parent->is(Syntax::Binary, "=") && &(*named.parent)[0] == &named;
    return isWithin(use, loop) || isOverwritten || named[1].value == 0 ||
           (use.begin < loop.begin && !enclosing(loop, isLoop));
  };
  return audit.require(array && array->isShared, "the partial results are not in a shared array") &&
         audit.understandsUses(*array, isUnderstood);
}

} // namespace

FixOffer addressSequentially(const CheckContext& context, const Kernel& kernel, const Site& site) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  const SyntaxNode* place = context.unit().source.syntax().nodeAt(site.position);
  const SyntaxNode* loop = place ? enclosing(*place, isLoop) : nullptr;
  const SyntaxNode* counter = loop && &rootOf(*loop) == function ? doublingCounterOf(*loop) : nullptr;
  if (!counter) return std::nullopt;
  Nodes body = statementsOf((*loop)[3]);
  llvm::erase_if(body, [](const SyntaxNode* each) {
    return each->is(Syntax::Call, "__syncthreads") ||
           (each->is(Syntax::Call) && each->callee == Callee::Library && each->name == "sync") ||
           (each->is(Syntax::Declaration) && isPure(*each));
  });
  if (body.size() != 1 || !body[0]->is(Syntax::If) || !(*body[0])[2].is(Syntax::Absent)) return std::nullopt;
  const SyntaxNode& choice = *body[0];

  Audit audit(context);
  const std::optional<Dim3> block = fixedBlockOf(*function, context, audit);
  if (!audit.require(block && block->count() == block->x && llvm::isPowerOf2_64(block->x),
                     "a halving stride needs blocks of a power of two, which the launches do not show"))
    return audit.refusal();
  const Reduction reduction(*counter, block->x);
  const std::optional<Round> round = reduction.roundOf(choice[0]);
  if (!round || !reduction.isWidth((*loop)[1][1])) return std::nullopt;

  Patch patch;
  bool isExact = true;
  for (const SyntaxNode* update : statementsOf(choice[1])) {
    const Nodes elements = reduction.elementsOf(*update, *round->own);
    if (elements.empty()) return std::nullopt;
    auditArray(*elements.front(), *loop, audit);
    isExact &= elements.front()->isInteger() && !variationOf(*elements.front());
    for (const SyntaxNode* element : elements)
      for (const SyntaxNode* term : operandsOf((*element)[1], "+"))
        if (hasSameText(*term, *round->own)) patch.replace(*term, round->thread->text());
  }
  audit.seesWholeKernel(*function);
  audit.require(meansTheSameAt(*round->thread, choice), "the thread's index has another name there");
  if (!isExact) audit.doubt("floating-point numbers are combined in another order");
  audit.compares(*function).reordersSums = !isExact;
  patch.replace((*counter)[0], operandText((*loop)[1][1]) + " / 2");
  patch.replace((*loop)[1], counter->name + " > 0");
  patch.replace((*loop)[2], counter->name + ((*loop)[2].name == "*=" ? " /= 2" : " >>= 1"));
  patch.replace(choice[0], round->thread->text() + " < " + counter->name);
  patch.removeOrphans(*function);
  return audit.offer(patch, "halve the stride, and let the first threads do the work", Safety::Safe);
}

} // namespace cudalint::fixes
