#include "checks/fixes/rows/Carried.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Rewriting.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

bool names(const SyntaxNode& expression, const SyntaxNode& variable) {
  return bare(expression).is(Syntax::Name) && bare(expression).declaration == &variable;
}

Nodes usesIn(const SyntaxNode& code, const SyntaxNode& variable) {
  return findAll(code, [&](const SyntaxNode& node) { return node.declaration == &variable; });
}

Nodes statementsOf(const SyntaxNode& body) { return body.is(Syntax::Block) ? body.children : Nodes{&body}; }

bool assigns(const SyntaxNode& statement, const SyntaxNode& variable) {
  return statement.is(Syntax::Binary, "=") && names(statement[0], variable);
}

bool canBeShuffled(const SyntaxNode& variable) {
  const auto isNumber = [](const SyntaxNode* each) {
    return (each->isInteger() || each->typeKind == TypeKind::Real) && each->bytes >= 4;
  };
  return variable.instances.empty() ? isNumber(&variable) : llvm::all_of(variable.instances, isNumber);
}

/// Each turn of that loop sets it before anything else names it.
bool isSetFirst(const SyntaxNode& variable, const SyntaxNode& loop) {
  for (const SyntaxNode* statement : statementsOf(*loop.children.back()))
    if (const Nodes uses = usesIn(*statement, variable); !uses.empty())
      return assigns(*statement, variable) && uses.size() == 1;
  return false;
}

/// No value of it outlives a turn of that loop.
bool isScratch(const SyntaxNode& variable, const SyntaxNode& loop) {
  return llvm::all_of(variable.uses, [&](const SyntaxNode* use) {
    return enclosing(*use, [&](const SyntaxNode& each) {
      return each.is(Syntax::For) && (&each == &loop || !isWithin(loop, each)) && isWithin(*use, each[3]) &&
             isSetFirst(variable, each);
    });
  });
}

bool addsTo(const SyntaxNode& statement, const SyntaxNode& variable) {
  if (!isUpdate(statement) || !names(statement[0], variable)) return false;
  if (statement.is(Syntax::Unary)) return true;
  // An integer would cut the fraction off after each addition.
  if (variable.isInteger() && !statement[1].isInteger() && !statement[1].type.empty()) return false;
  const size_t uses = usesIn(statement, variable).size();
  if (statement.name != "=") return (statement.name == "+=" || statement.name == "-=") && uses == 1;
  return uses == 2 && llvm::any_of(operandsOf(statement[1], "+"),
                                   [&](const SyntaxNode* term) { return names(*term, variable); });
}

std::optional<Carried> asCall(const SyntaxNode& statement, const SyntaxNode& variable) {
  if (!assigns(statement, variable) || usesIn(statement, variable).size() != 2) return std::nullopt;
  const SyntaxNode& call = bare(statement[1]);
  const bool isExtreme = call.is(Syntax::Call) && call.callee != Callee::User && call.children.size() == 2 &&
                         llvm::is_contained({"max", "min", "fmax", "fmin", "fmaxf", "fminf"}, call.name);
  if (!isExtreme || !(names(call[0], variable) || names(call[1], variable))) return std::nullopt;
  return Carried{Carried::Kind::Call, &variable, call.text().split('(').first.trim().str()};
}

std::optional<Carried> asRecord(const SyntaxNode& choice, const SyntaxNode& variable,
                                const CountedLoop& loop) {
  const SyntaxNode& test = bare(choice[0]);
  if (!choice[2].is(Syntax::Absent) || !(test.is(Syntax::Binary, ">") || test.is(Syntax::Binary, "<")) ||
      usesIn(choice, variable).size() != 2)
    return std::nullopt;
  const bool isOnRight = names(test[1], variable);
  const SyntaxNode& candidate = test[isOnRight ? 0 : 1];
  if (!names(test[isOnRight ? 1 : 0], variable) || candidate.type != variable.type) return std::nullopt;
  Carried record{Carried::Kind::Record, &variable, (test.name == ">") == isOnRight ? ">" : "<"};
  bool isTaken = false;
  for (const SyntaxNode* statement : statementsOf(choice[1])) {
    if (!statement->is(Syntax::Binary, "=")) return std::nullopt;
    if (assigns(*statement, variable) && hasSameText((*statement)[1], candidate))
      isTaken = true;
    else if (!record.place && names((*statement)[1], loop.counter) && (*statement)[0].is(Syntax::Name))
      record.place = (*statement)[0].declaration;
    else
      return std::nullopt;
  }
  const bool isPlaceFree = !record.place || (canBeShuffled(*record.place) && record.place->isInteger() &&
                                             usesIn(loop.loop, *record.place).size() == 1);
  return isTaken && isPlaceFree ? std::optional(record) : std::nullopt;
}

std::optional<Carried> asCarried(const SyntaxNode& variable, const CountedLoop& loop) {
  const Nodes uses = usesIn(loop.loop, variable);
  if (!canBeShuffled(variable) ||
      !llvm::all_of(uses, [&](const SyntaxNode* use) { return isWithin(*use, loop.body()); }))
    return std::nullopt;
  if (llvm::all_of(uses, [&](const SyntaxNode* use) { return addsTo(statementOf(*use), variable); }))
    return Carried{Carried::Kind::Sum, &variable};
  if (uses.size() != 2) return std::nullopt;
  const SyntaxNode& statement = statementOf(*uses.front());
  return statement.is(Syntax::If) ? asRecord(statement, variable, loop) : asCall(statement, variable);
}

bool isZero(const SyntaxNode& expression) {
  const SyntaxNode& literal = core(expression);
  return isPlainLiteral(literal) && literal.text().find_first_not_of("0.fFuUlL") == llvm::StringRef::npos;
}

/// The last statement before the loop that names it sets it to zero.
bool startsAtZero(const SyntaxNode& variable, const SyntaxNode& loop) {
  if (!loop.parent->is(Syntax::Block)) return false;
  const auto precedes = [&](const SyntaxNode* each) { return each != &loop; };
  for (const SyntaxNode* statement :
       llvm::reverse(llvm::ArrayRef(loop.parent->children).take_while(precedes))) {
    if (!usesIn(*statement, variable).empty())
      return assigns(*statement, variable) && isZero((*statement)[1]);
    if (variable.parent == statement) return isZero(variable[0]);
  }
  return false;
}

} // namespace

std::optional<std::vector<Carried>> carriedBy(const CountedLoop& loop) {
  const SyntaxNode& function = rootOf(loop.loop);
  const auto changesOuter = [&](const SyntaxNode& node) {
    return updatesLocalOf(node, function) && !updatesLocalOf(node, loop.loop);
  };
  llvm::SetVector<const SyntaxNode*> open;
  for (const SyntaxNode* update : findAll(loop.body(), changesOuter))
    open.insert(baseVariableOf((*update)[0]));
  std::vector<Carried> all;
  for (const SyntaxNode* variable : open)
    if (std::optional<Carried> carried = asCarried(*variable, loop)) all.push_back(std::move(*carried));
  const auto isUnderstood = [&](const SyntaxNode* variable) {
    return isScratch(*variable, loop.loop) || llvm::any_of(all, [&](const Carried& each) {
             return each.variable == variable || each.place == variable;
           });
  };
  return llvm::all_of(open, isUnderstood) ? std::optional(all) : std::nullopt;
}

std::string openingOf(llvm::ArrayRef<Carried> all, const CountedLoop& loop, llvm::StringRef lane) {
  std::vector<std::string> lines;
  for (const Carried& each : all)
    if (each.kind == Carried::Kind::Sum && !startsAtZero(*each.variable, loop.loop))
      lines.push_back(llvm::formatv("if ({0} != 0) {1} = 0;", lane, each.variable->name));
  return llvm::join(lines, "\n");
}

std::string joiningOf(llvm::ArrayRef<Carried> all, const SyntaxNode& function) {
  if (all.empty()) return "";
  const std::string offset = freshName("offset", &function);
  const auto shuffled = [&](const SyntaxNode& variable) {
    return llvm::formatv("__shfl_xor_sync(0xffffffff, {0}, {1})", variable.name, offset).str();
  };
  std::vector<std::string> lines;
  const auto fetch = [&](const SyntaxNode& variable) {
    const llvm::StringRef own = llvm::StringRef(variable.name).ltrim('_');
    const std::string name =
        freshName(own.contains('_') ? "other_" + own.str()
                                    : "other" + own.take_front().upper() + own.drop_front().str(),
                  &function);
    lines.push_back(llvm::formatv("const auto {0} = {1};", name, shuffled(variable)));
    return name;
  };
  for (const Carried& each : all) {
    const std::string& name = each.variable->name;
    if (each.kind == Carried::Kind::Sum) {
      lines.push_back(name + " += " + shuffled(*each.variable) + ";");
    } else if (each.kind == Carried::Kind::Call) {
      lines.push_back(llvm::formatv("{0} = {1}({0}, {2});", name, each.operation, shuffled(*each.variable)));
    } else if (const std::string other = fetch(*each.variable); !each.place) {
      lines.push_back(llvm::formatv("if ({0} {1} {2}) {2} = {0};", other, each.operation, name));
    } else {
      // Among equals the earliest wins, as it did in the loop.
      const std::string otherPlace = fetch(*each.place);
      lines.push_back(llvm::formatv("if ({0} {1} {2} || ({0} == {2} && {3} < {4})) {{\n"
                                    "\t{2} = {0};\n\t{4} = {3};\n}",
                                    other, each.operation, name, otherPlace, each.place->name));
    }
  }
  const std::string head = llvm::formatv("for (int {0} = 16; {0} > 0; {0} /= 2)", offset);
  const std::string body = nested(llvm::join(lines, "\n"));
  return lines.size() == 1 ? head + "\n" + body : head + " {\n" + body + "\n}";
}

} // namespace cudalint
