// Padding keeps a program's results if every use of the array names one element, within its row, and tells
// nobody where that element lies; and if the larger array still fits.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rows.h"
#include "checks/fixes/support/SharedArrays.h"
#include "checks/fixes/support/SharedBudget.h"

namespace cudalint::fixes {
namespace {

size_t dimensionsOf(const SyntaxNode& array) { return array.children.size() - 1; }

/// The tokens of the last subscript, if those around an unparsed use show that it is a plain element.
std::optional<llvm::ArrayRef<llvm::StringRef>> columnOfUnparsed(const SyntaxNode& use, size_t dimensions) {
  if (!use.isAnchorWritten) return std::nullopt;
  llvm::ArrayRef<llvm::StringRef> rest = use.file->tokensIn(use.end, use.file->text.size());
  llvm::ArrayRef<llvm::StringRef> column;
  for (size_t depth = 0; depth < dimensions; ++depth) {
    const size_t close = closingBracket(rest, 0);
    if (close + 1 >= rest.size() || rest.front() != "[") return std::nullopt;
    column = rest.slice(1, close - 1);
    rest = rest.drop_front(close + 1);
  }
  const llvm::StringRef before = use.file->tokenBefore(use.begin);
  const auto isArithmetic = [](llvm::StringRef token) {
    return llvm::is_contained({"+", "-", "*", "/"}, token);
  };
  const bool isStored =
      llvm::is_contained({";", "{", "}", ")", "else"}, before) && isAssignmentToken(rest.front());
  const bool isPrinted = use.file->branchAt(use.begin) && use.file->branchAt(use.begin)->isInert &&
                         before == "," && (rest.front() == "," || rest.front() == ")");
  const bool isOperand =
      before != "&" && rest.front() != "." &&
      (isArithmetic(before) || isArithmetic(rest.front()) || (isAssignmentToken(before) && before != "="));
  const bool isStoredElsewhere =
      before == "=" && rest.front() == ";" && use.file->tokenBefore(use.file->offsetOf(before)) == "]";
  return isStored || isPrinted || isOperand || isStoredElsewhere ? std::optional(column) : std::nullopt;
}

/// One instantiation of the array, or the array itself outside templates.
class RowAudit {
public:
  RowAudit(const SyntaxNode& array, const SyntaxNode& instance, std::vector<IntervalFinder> finders,
           Audit& audit)
      : array_(array), instance_(instance), finders_(std::move(finders)), audit_(audit) {}

  void run() {
    audit_.understandsUses(instance_, [&](const SyntaxNode& use) { return isUnderstood(use); });
    if (&instance_ != &array_)
      audit_.understandsUses(array_,
                             [&](const SyntaxNode& use) { return isInstantiated(use) || isUnderstood(use); });
    for (const IntervalFinder& finder : finders_)
      if (finder.variation()) audit_.doubt(finder.variation().cause + ", and with it an index");
  }

private:
  double width() const { return static_cast<double>(instance_.children.back()->value.value_or(0)); }

  bool isInstantiated(const SyntaxNode& use) const {
    return use.is(Syntax::Name) && llvm::any_of(array_.instances, [&](const SyntaxNode* instance) {
             return llvm::any_of(instance->uses,
                                 [&](const SyntaxNode* each) { return each->anchor == use.anchor; });
           });
  }

  bool isUnderstood(const SyntaxNode& use) {
    if (use.is(Syntax::Unparsed)) return isLikeParsedUse(use);
    const SyntaxNode* element = elementAt(use, dimensionsOf(array_));
    if (!element || !keepsAddressPrivate(*element, Atomics::Allowed)) return false;
    if (enclosing(use, [](const SyntaxNode& each) { return each.is(Syntax::Size); })) return true;
    return mayKeepToItsRow(*element, width(), finders_, audit_);
  }

  /// Its column is a number, or is spelled like one that stays in its row with no test to help it.
  bool isLikeParsedUse(const SyntaxNode& use) {
    const auto column = columnOfUnparsed(use, dimensionsOf(array_));
    if (!column) return false;
    if (unsigned number = 0; column->size() == 1 && !column->front().getAsInteger(0, number))
      return number < width();
    const auto meansOther = [&](const SyntaxNode& part) {
      return part.is(Syntax::Name) && part.declaration && !isSettledAt(*part.declaration, use);
    };
    return llvm::any_of(instance_.uses, [&](const SyntaxNode* parsed) {
      const SyntaxNode* element =
          parsed->is(Syntax::Name) ? elementAt(*parsed, dimensionsOf(array_)) : nullptr;
      const SyntaxNode* index = element ? &(*element)[1] : nullptr;
      if (!index || !index->isWritten || index->file->tokensIn(index->begin, index->end) != *column)
        return false;
      return llvm::all_of(finders_, [&](IntervalFinder& finder) {
        const Interval anywhere = finder.anywhere(*index);
        return anywhere.low >= 0 && anywhere.high < width() && !containsAny(*index, meansOther);
      });
    });
  }

  /// It is in scope, and nothing but its own loop changes it. It may be an instantiation's.
  bool isSettledAt(const SyntaxNode& variable, const SyntaxNode& use) const {
    const SyntaxNode* written =
        variable.file ? variable.file->tree->nodeAt(variable.file->positionAt(variable.anchor)) : nullptr;
    if (!written || !written->is(Syntax::Variable) || !isInScope(*written, use)) return false;
    const auto isOwnStep = [&](const SyntaxNode* each) {
      const SyntaxNode* loop = each->parent->parent;
      return !mayModify(*each) ||
             (loop && loop->is(Syntax::For) && written->parent == &(*loop)[0] && each->parent == &(*loop)[2]);
    };
    return llvm::all_of(written->uses, isOwnStep);
  }

  const SyntaxNode& array_;
  const SyntaxNode& instance_;
  std::vector<IntervalFinder> finders_;
  Audit& audit_;
};

/// At most: it takes every shared array of that many dimensions and the same name for this one.
uint64_t growthIn(const Kernel& kernel, const Array& padded, uint64_t padding) {
  uint64_t most = 0;
  for (const Run& run : kernel.runs) {
    uint64_t growth = 0;
    for (const Array& array : run.arrays)
      if (array.name == padded.name && array.bytes && array.extents.size() == padded.extents.size() &&
          array.extents.back() != 0)
        growth += *array.bytes / array.extents.back() * padding;
    most = std::max(most, growth);
  }
  return most;
}

} // namespace

FixOffer padRows(const CheckContext& context, const MeasuredAccess& measured, uint64_t padding) {
  const Array& array = measured.array;
  const SyntaxNode* variable = sharedVariableOf(measured, context);
  Audit audit(context);
  if (!audit.require(variable && dimensionsOf(*variable) == array.extents.size(),
                     "the rows of '" + array.name + "' belong to a type that other code may rely on"))
    return audit.refusal();

  const Nodes functions = kernelsHolding(*variable, audit);
  for (const SyntaxNode* instance : variable->instances.empty() ? Nodes{variable} : variable->instances) {
    std::vector<IntervalFinder> finders = findersFor(*instance, functions, context);
    if (finders.empty())
      audit.doubt("no launch shows that the indices of '" + variable->name + "' stay in their rows");
    RowAudit(*variable, *instance, std::move(finders), audit).run();
  }
  for (const SyntaxNode* function : functions)
    auditRoomToGrow(
        *function, [&](const Kernel& kernel) { return growthIn(kernel, array, padding); }, context, audit);

  const SyntaxNode& extent = *variable->children.back();
  Patch patch;
  // A macro's argument may size other things too, and its body may bind more loosely than a sum.
  patch.requireWritten(extent.isWritten && extent.file->tokenBefore(extent.begin) == "[" &&
                       extent.file->tokenFrom(extent.end) == "]");
  patch.replace(extent, (extent.is(Syntax::Binary, "+") ? extent.text().str() : factorText(extent)) + " + " +
                            std::to_string(padding));
  return audit.offer(
      patch, llvm::formatv("pad the rows of '{0}' to {1}", variable->name, array.extents.back() + padding),
      Safety::Safe);
}

} // namespace cudalint::fixes
