#include "checks/fixes/support/Intervals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace cudalint {
namespace {

using llvm::StringRef;

constexpr unsigned kDeepest = 48;
constexpr unsigned kMostSteps = 4000;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Interval exactly(double value) { return {value, value}; }
Interval either(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Interval product(Interval a, Interval b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

/// The least number of all ones that is not below it.
double maskOver(double value) { return std::exp2(std::ceil(std::log2(value + 1))) - 1; }

Interval valuesOfType(const SyntaxNode& node) {
  if (!node.isInteger() || node.bytes == 0 || node.bytes > 2) return {};
  const double count = std::exp2(8 * node.bytes);
  return node.typeKind == TypeKind::Unsigned ? Interval{0, count - 1} : Interval{-count / 2, count / 2 - 1};
}

Interval convertedTo(const SyntaxNode& node, Interval value) {
  const Interval all = valuesOfType(node);
  return node.isInteger() && value.low >= all.low && value.high <= all.high ? value : all;
}

StringRef negationOf(StringRef comparison) {
  return llvm::StringSwitch<StringRef>(comparison)
      .Case("<", ">=")
      .Case("<=", ">")
      .Case(">", "<=")
      .Case(">=", "<")
      .Case("==", "!=")
      .Case("!=", "==")
      .Default("");
}

void addFacts(const SyntaxNode& condition, bool holds, std::vector<KnownComparison>& facts) {
  const SyntaxNode& test = bare(condition);
  if (test.is(Syntax::Unary, "!")) addFacts(test[0], !holds, facts);
  if (test.is(Syntax::Binary, holds ? "&&" : "||"))
    for (const SyntaxNode* operand : test.children)
      addFacts(*operand, holds, facts);
  if (!test.is(Syntax::Binary) || negationOf(test.name).empty()) return;
  const StringRef comparison = holds ? StringRef(test.name) : negationOf(test.name);
  const StringRef mirrored = llvm::StringSwitch<StringRef>(comparison)
                                 .Case("<", ">")
                                 .Case("<=", ">=")
                                 .Case(">", "<")
                                 .Case(">=", "<=")
                                 .Default(comparison);
  facts.push_back({&test[0], comparison, &test[1]});
  facts.push_back({&test[1], mirrored, &test[0]});
}

/// The loop around a name whose step alone changes it there.
const SyntaxNode* loopCounting(const SyntaxNode& name) {
  const SyntaxNode& variable = *name.declaration;
  const auto namesIt = [&](const SyntaxNode& node) {
    return node.is(Syntax::Name) && node.declaration == &variable;
  };
  const SyntaxNode* loop = enclosing(name, [&](const SyntaxNode& each) {
    return each.is(Syntax::For) && isUpdate(each[2]) && namesIt(each[2][0]);
  });
  if (!loop) return nullptr;
  const SyntaxNode& start = (*loop)[0];
  const auto leavesItAlone = [&](const SyntaxNode* use) {
    if (!mayModify(*use) || use->parent == &start || use->parent == &(*loop)[2]) return true;
    return isUpdate(*use->parent) && !isWithin(*use, *loop) &&
           !enclosing(*use, [](const SyntaxNode& each) { return each.is(Syntax::Lambda); });
  };
  const bool startsThere = variable.parent == &start || (start.is(Syntax::Binary, "=") && namesIt(start[0]));
  return startsThere && !isWithin(name, start) && llvm::all_of(variable.uses, leavesItAlone) ? loop : nullptr;
}

/// Whether both have one value wherever one is tested and the other used.
bool isSameValue(const SyntaxNode& first, const SyntaxNode& second) {
  const SyntaxNode& a = bare(first);
  const SyntaxNode& b = bare(second);
  if (a.value || b.value) return a.value == b.value;
  if (a.kind != b.kind || a.name != b.name || a.declaration != b.declaration || a.type != b.type)
    return false;
  if (a.is(Syntax::Name))
    return a.declaration && a.declaration->typeKind != TypeKind::Reference && !a.declaration->isStatic &&
           (isNeverModified(*a.declaration) || (loopCounting(a) && loopCounting(a) == loopCounting(b)));
  const bool isOperation = (a.is(Syntax::Binary) && !isUpdate(a)) || a.is(Syntax::Cast);
  return (isOperation || a.is(Syntax::Builtin)) &&
         std::ranges::equal(a.children, b.children, [](auto* x, auto* y) { return isSameValue(*x, *y); });
}

} // namespace

std::vector<KnownComparison> factsAt(const SyntaxNode& place) {
  std::vector<KnownComparison> facts;
  const auto add = [&](const SyntaxNode& condition, bool holds) {
    if (!isOptionalAt(condition, place) && variationOf(condition).kind != Variation::Kind::Code)
      addFacts(condition, holds, facts);
  };
  if (containsAny(rootOf(place), [](const SyntaxNode& node) { return node.is(Syntax::Jump, "goto"); }))
    return facts;
  for (const SyntaxNode* node = &place; node->parent && !node->is(Syntax::Lambda); node = node->parent) {
    const SyntaxNode& parent = *node->parent;
    const bool isFirst = parent.children.empty() || node == &parent[0];
    if ((parent.is(Syntax::If) || parent.is(Syntax::Conditional)) && !isFirst)
      add(parent[0], node == &parent[1]);
    if ((parent.is(Syntax::Binary, "&&") || parent.is(Syntax::Binary, "||")) && !isFirst)
      add(parent[0], parent.name == "&&");
    if (parent.is(Syntax::For) && node == &parent[3]) add(parent[1], true);
    // A `case` label may lead past an exit.
    if (!parent.is(Syntax::Block) || parent.parent->is(Syntax::Other)) continue;
    for (const SyntaxNode* earlier : parent.children)
      if (earlier->begin < node->begin && isEarlyExit(*earlier) &&
          variationOf(*earlier).kind != Variation::Kind::Code)
        add((*earlier)[0], false);
  }
  return facts;
}

Interval IntervalFinder::whereItStands(const SyntaxNode& expression) {
  return of(expression, factsAt(expression));
}

Interval IntervalFinder::anywhere(const SyntaxNode& expression) { return of(expression, {}); }

Interval IntervalFinder::of(const SyntaxNode& expression, Comparisons facts) {
  if (depth_ == 0) steps_ = 0;
  if (depth_ == kDeepest || ++steps_ > kMostSteps || !expression.isInteger()) return {};
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (!variation_) variation_ = variationOf(expression);
  if (expression.value) return exactly(static_cast<double>(*expression.value));
  return narrowed(convertedTo(expression, byItsForm(expression, facts)), expression, facts);
}

Interval IntervalFinder::byItsForm(const SyntaxNode& node, Comparisons facts) {
  switch (node.kind) {
  case Syntax::Parentheses:
  case Syntax::Cast: return of(node[0], facts);
  case Syntax::Builtin: {
    const auto threads = static_cast<double>(block_[node.name.back() - 'x']);
    if (node.name.starts_with("threadIdx")) return {0, threads - 1};
    return node.name.starts_with("blockDim") ? exactly(threads) : Interval{0, kInfinity};
  }
  case Syntax::Name:
    return node.declaration && node.declaration->is(Syntax::Variable) &&
                   !isOptionalAt(*node.declaration, node)
               ? ofVariable(node, facts)
               : Interval();
  case Syntax::Unary: return node.name == "-" ? product(of(node[0], facts), exactly(-1)) : Interval();
  case Syntax::Binary: return isUpdate(node) ? Interval() : ofOperation(node, facts);
  case Syntax::Conditional: return either(whereItStands(node[1]), whereItStands(node[2]));
  case Syntax::Call: {
    if (node.callee != Callee::Standard || node.children.size() != 2) return {};
    const Interval a = of(node[0], facts);
    const Interval b = of(node[1], facts);
    if (node.typeKind == TypeKind::Unsigned && std::min(a.low, b.low) < 0) return {};
    if (node.name == "min") return {std::min(a.low, b.low), std::min(a.high, b.high)};
    return node.name == "max" ? Interval{std::max(a.low, b.low), std::max(a.high, b.high)} : Interval();
  }
  default: return {};
  }
}

Interval IntervalFinder::ofOperation(const SyntaxNode& node, Comparisons facts) {
  Interval a = of(node[0], facts);
  const Interval b = of(node[1], facts);
  const StringRef name = node.name;
  if (name == "+") return {a.low + b.low, a.high + b.high};
  if (name == "-") return {a.low - b.high, a.high - b.low};
  if (name == "*") return product(a, b);
  if (name == "&" && (a.low >= 0 || b.low >= 0))
    return {0, std::min(a.low >= 0 ? a.high : kInfinity, b.low >= 0 ? b.high : kInfinity)};
  // Below zero, an unsigned number wraps.
  if (a.low < 0 && node.typeKind == TypeKind::Unsigned) a = {0, kInfinity};
  if (a.low < 0 || b.low < 0) return {};
  if (name == "%") return {0, std::min(a.high, b.high - 1)};
  if (name == "/")
    return {std::floor(a.low / std::max(1.0, b.high)), std::floor(a.high / std::max(1.0, b.low))};
  if (name == ">>") return {std::floor(a.low / std::exp2(b.high)), std::floor(a.high / std::exp2(b.low))};
  if (name == "<<") return product(a, {std::exp2(b.low), std::exp2(b.high)});
  return name == "^" || name == "|" ? Interval{0, maskOver(std::max(a.high, b.high))} : Interval();
}

Interval IntervalFinder::ofVariable(const SyntaxNode& name, Comparisons facts) {
  const SyntaxNode& variable = *name.declaration;
  if (variable.typeKind == TypeKind::Reference || variable.isStatic) return {};
  if (!variation_) variation_ = variationOf(variable);
  if (const SyntaxNode* loop = loopCounting(name)) return ofCounter(name, *loop);
  const bool isParameter = variable.parent->is(Syntax::Function);
  if (isNeverModified(variable)) return isParameter ? ofParameter(variable) : of(variable[0], facts);
  Interval all = isParameter                      ? ofParameter(variable)
                 : variable[0].is(Syntax::Absent) ? Interval{kInfinity, -kInfinity}
                                                  : whereItStands(variable[0]);
  for (const SyntaxNode* use : variable.uses) {
    if (!mayModify(*use)) continue;
    if (!use->parent->is(Syntax::Binary, "=")) return {};
    all = either(all, whereItStands((*use->parent)[1]));
  }
  return all;
}

Interval IntervalFinder::ofParameter(const SyntaxNode& parameter) {
  const SyntaxNode& function = *parameter.parent;
  const size_t index = llvm::find(function.children, &parameter) - function.children.begin();
  if (!function.isKernel) {
    Interval all = function.uses.empty() ? Interval() : Interval{kInfinity, -kInfinity};
    for (const SyntaxNode* call : function.uses) {
      if (!call->is(Syntax::Call) || call->name.starts_with("operator") || index >= call->children.size())
        return {};
      all = either(all, whereItStands((*call)[index]));
    }
    return all;
  }
  if (!launch_) return {};
  for (const SyntaxNode* use : function.uses)
    if (!variation_ && use->is(Syntax::Launch) && index + 1 < use->children.size())
      variation_ = variationBehind((*use)[index + 1]);
  for (const ArgumentField& field : launch_->arguments)
    if (field.parameter == index && field.value && field.value.signedValue())
      return exactly(static_cast<double>(*field.value.signedValue()));
  return {};
}

Interval IntervalFinder::ofCounter(const SyntaxNode& name, const SyntaxNode& loop) {
  const SyntaxNode& update = loop[2];
  if (!loop.file || variationOf(*loop.file, loop.begin, loop[3].begin).kind == Variation::Kind::Code)
    return {};
  const Interval start = whereItStands(loop[0].is(Syntax::Binary) ? loop[0][1] : (*name.declaration)[0]);
  const Interval step = update.is(Syntax::Unary) ? exactly(1) : whereItStands(update[1]);
  const bool isScaled = llvm::is_contained({"*=", "<<=", "/=", ">>="}, update.name);
  if (step.low < 0 || (isScaled && start.low < 0)) return {};
  Interval all;
  if (llvm::is_contained({"++", "+="}, update.name)) all.low = start.low;
  if (isScaled) all.low = 0;
  if (llvm::is_contained({"--", "-=", "/=", ">>="}, update.name)) all.high = start.high;
  std::vector<KnownComparison> facts;
  if (isWithin(name, loop[3])) addFacts(loop[1], true, facts);
  all = narrowed(all, name, facts);
  if (update.name == "+=" && start.low == start.high && step.low == step.high && step.low > 0)
    all.high = start.low + std::floor((all.high - start.low) / step.low) * step.low;
  return all;
}

Interval IntervalFinder::narrowed(Interval interval, const SyntaxNode& expression, Comparisons facts) {
  for (const KnownComparison& fact : facts) {
    if (!isSameValue(*fact.left, expression)) continue;
    Interval limit = anywhere(*fact.right);
    const bool isUnsigned =
        fact.left->typeKind == TypeKind::Unsigned || fact.right->typeKind == TypeKind::Unsigned;
    if (isUnsigned && limit.low < 0) limit = {0, kInfinity};
    const double gap = fact.comparison.size() == 1 ? 1 : 0;
    if (fact.comparison.starts_with("<") || fact.comparison == "==") {
      interval.high = std::min(interval.high, limit.high - gap);
      if (isUnsigned && limit.high < kInfinity) interval.low = std::max(interval.low, 0.0);
    }
    if ((fact.comparison.starts_with(">") || fact.comparison == "==") && (!isUnsigned || interval.low >= 0))
      interval.low = std::max(interval.low, limit.low + gap);
  }
  return interval;
}

} // namespace cudalint
