// Turns a family of arrays of structs into structs of arrays. `p[i].x` becomes `p.x[i]`, and each statement
// that allocates, copies or frees is written once for every field, with its error check.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/structs/Family.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalint::fixes {
namespace {

/// The struct's definition, with its `typedef` and its semicolon.
struct Definition {
  const SyntaxFile& file;
  size_t begin;
  size_t end;
};

/// Nothing unless it is a plain list of plain fields: no methods, bases, initialisers, arrays or pointers.
std::optional<Definition> findDefinition(const Record& record, const SyntaxTree& tree) {
  const auto file = std::ranges::find(tree.files, record.position.file, &SyntaxFile::path);
  if (file == tree.files.end()) return std::nullopt;
  size_t begin = file->offsetOf(record.position.line, record.position.column);
  for (const llvm::StringRef keyword : {"struct", "typedef"})
    if (file->tokenBefore(begin) == keyword) begin = file->offsetOf(file->tokenBefore(begin));
  const llvm::ArrayRef<llvm::StringRef> tokens = file->tokensIn(begin, file->text.size());
  const size_t open = llvm::find(tokens, "{") - tokens.begin();
  const size_t last = closingBracket(tokens, open) + (tokens.front() == "typedef" ? 2 : 1);
  const auto isPlain = [](llvm::StringRef token) {
    return (isNameToken(token) && token != "const" && token != "static") ||
           llvm::is_contained({",", ";", "::", "{", "}"}, token);
  };
  if (last >= tokens.size() || tokens[last] != ";" ||
      !llvm::is_contained({"struct", "typedef"}, tokens.front()) ||
      !llvm::is_contained({"", ";", "}", "{"}, file->tokenBefore(begin)) ||
      !llvm::all_of(tokens.take_front(last), isPlain) || llvm::count(tokens.take_front(last), "{") != 1)
    return std::nullopt;
  const size_t end = file->offsetOf(tokens[last]) + 1;
  if (variationOf(*file, begin, end).kind == Variation::Kind::Code) return std::nullopt;
  return Definition{*file, begin, end};
}

/// The definition's own text, comments and all, with a new name and a star before each field.
std::string arraysFor(const Definition& old, const Record& record, const std::string& name) {
  std::string text;
  size_t done = old.begin;
  bool isInside = false;
  for (const llvm::StringRef token : old.file.tokensIn(old.begin, old.end)) {
    const size_t offset = old.file.offsetOf(token);
    text += old.file.text.slice(done, offset);
    done = offset + token.size();
    isInside = token == "{" || (isInside && token != "}");
    const bool isField = isInside && llvm::is_contained({",", ";"}, old.file.tokenFrom(done));
    const bool isTypeName = !isInside && isNameToken(token) && token != "struct" && token != "typedef";
    text += isField                ? "*" + token.str()
            : !isTypeName          ? token.str()
            : token == record.name ? name
                                   : token.str() + "Arrays";
  }
  return text;
}

class Splitter {
public:
  Splitter(const Record& record, const Family& family, const std::string& name, Audit& audit, Patch& patch)
      : record_(record), family_(family), name_(name), audit_(audit), patch_(patch) {}

  void run() {
    for (const SyntaxNode* variable : family_.variables)
      if (variable->parent->is(Syntax::Function))
        patch_.replaceBetween(*variable, variable->begin, variable->anchor, name_ + " ");
      else if (variable == &(*variable->parent)[0])
        redeclare(*variable->parent);
    for (const SyntaxNode* field : family_.fields) {
      const SyntaxNode& element = (*field)[0];
      patch_.replace(element[0], arrayOf(*element[0].declaration, field->name));
      patch_.requireWritten(element.isWritten);
      patch_.replaceBetween(*field, element.end, field->end, "");
    }
    for (const SyntaxNode* filling : family_.fillings)
      repeat(*filling, [&](const RecordField& field) {
        const SyntaxNode& element = (*filling)[0];
        return llvm::formatv("{0}[{1}] = {2}", arrayOf(*element[0].declaration, field.name),
                             element[1].text(), (*filling)[1][&field - record_.fields.data()].text())
            .str();
      });
    for (const SyntaxNode* operation : family_.operations)
      splitOperation(*operation);
  }

private:
  using FieldText = llvm::function_ref<std::string(const RecordField&)>;

  std::string arrayOf(const SyntaxNode& variable, const std::string& field) const {
    if (family_.holders.lookup(&variable) == Holder::Pointer) return variable.name + "." + field;
    return freshName(variable.name + "_" + field, &rootOf(variable));
  }

  std::string withTypeOf(const RecordField& field, llvm::StringRef text) const {
    return llvm::Regex("(struct +)?[[:<:]]" + record_.name + "[[:>:]]").sub(field.type, text);
  }

  /// `n * sizeof(float)` for `n * sizeof(Particle)`, or for a variable that holds it.
  std::string bytesOf(const RecordField& field, const SyntaxNode& bytes, const SyntaxNode& place) {
    const SyntaxNode& product = definitionOf(bytes);
    Substitutions sizes;
    for (const SyntaxNode* factor : operandsOf(product, "*"))
      if (const SyntaxNode& size = bare(*factor); size.is(Syntax::Size) && size.value == record_.bytes &&
                                                  withTypeOf(field, size.text()) != size.text())
        sizes.emplace_back(&size, withTypeOf(field, size.text()));
    audit_.require(sizes.size() == 1 && meansTheSameAt(product, place),
                   "the size at " + placeOf(bytes) + " is no count times sizeof(" + record_.name + ")");
    return textWith(product, sizes, patch_);
  }

  std::string allocationOf(const RecordField& field, const SyntaxNode& value, const SyntaxNode& place) {
    const SyntaxNode& made = *allocationIn(value);
    audit_.require(isPure(made[0]), "the count at " + placeOf(made) + " cannot be repeated");
    if (!made.is(Syntax::Call)) return withTypeOf(field, made.text());
    const SyntaxNode& bytes = made[*sizeArgumentOf(made)];
    return withTypeOf(field, textWith(value, {{&bytes, bytesOf(field, bytes, place)}}, patch_));
  }

  void repeat(const SyntaxNode& statement, FieldText textFor) {
    std::vector<std::string> lines;
    lines.reserve(record_.fields.size());
    for (const RecordField& field : record_.fields)
      lines.push_back(textFor(field) + ";");
    patch_.replaceStatements(statement, statement, llvm::join(lines, "\n"));
  }

  void splitOperation(const SyntaxNode& operation) {
    // The statement may be an error check around it, but must not keep or test the result.
    const SyntaxNode& statement = statementOf(operation);
    const bool isChecked =
        !statement.isAnchorWritten || (statement.is(Syntax::Call) && operation.parent == &statement);
    if (!audit_.require(&statement == &operation || isChecked,
                        "the statement at " + placeOf(operation) + " cannot be repeated for each field"))
      return;
    repeat(statement, [&](const RecordField& field) {
      Substitutions parts;
      for (const SyntaxNode* argument : operation.children)
        if (const SyntaxNode* name = arrayNameIn(*argument);
            name && family_.variables.contains(name->declaration))
          parts.emplace_back(name, arrayOf(*name->declaration, field.name));
      if (const std::optional<size_t> size = sizeArgumentOf(operation))
        parts.emplace_back(&operation[*size], bytesOf(field, operation[*size], statement));
      if (isAssignment(operation))
        parts.emplace_back(&operation[1], allocationOf(field, operation[1], statement));
      return withTypeOf(field, textWith(statement, parts, patch_));
    });
  }

  void addDeclarations(const SyntaxNode& variable, std::vector<std::string>& lines) {
    const SyntaxNode& value = variable[0];
    const SyntaxNode& first = (*variable.parent)[0];
    const std::string refusal = "the first value of '" + variable.name + "' cannot be split";
    if (family_.holders.lookup(&variable) == Holder::Pointer) {
      const bool isEmpty = isNull(value);
      lines.push_back((variable.isStatic ? "static " : "") + name_ + " " + variable.name +
                      (isEmpty ? "{};" : ";"));
      if (value.is(Syntax::Absent) || isEmpty ||
          !audit_.require(allocationIn(value) && !variable.isStatic, refusal))
        return;
      for (const RecordField& field : record_.fields)
        lines.push_back(arrayOf(variable, field.name) + " = " + allocationOf(field, value, *variable.parent) +
                        ";");
      return;
    }
    const llvm::StringRef rest =
        variable.file->text.slice(variable.anchor + variable.name.size(), variable.end);
    const size_t values =
        llvm::count_if(value.children, [](const SyntaxNode* each) { return !each->is(Syntax::Absent); });
    audit_.require(!rest.contains('=') && !rest.contains('{') && values <= 1 && isPure(value) &&
                       (values == 0 || value[0].isInteger()),
                   refusal);
    for (const RecordField& field : record_.fields)
      lines.push_back(withTypeOf(field, first.file->text.slice(first.begin, first.anchor)) +
                      arrayOf(variable, field.name) + rest.str() + ";");
  }

  void redeclare(const SyntaxNode& declaration) {
    std::vector<std::string> lines;
    for (const SyntaxNode* variable : declaration.children)
      addDeclarations(*variable, lines);
    patch_.replaceStatements(declaration, declaration, llvm::join(lines, "\n"));
  }

  const Record& record_;
  const Family& family_;
  const std::string& name_;
  Audit& audit_;
  Patch& patch_;
};

/// Whether code that the patch leaves as it is still names the struct.
bool isStillNamed(const Record& record, const Definition& old, const Patch& patch) {
  return llvm::any_of(old.file.tree->files, [&](const SyntaxFile& file) {
    return llvm::any_of(file.tokens, [&](llvm::StringRef token) {
      const size_t offset = file.offsetOf(token);
      return token == record.name && (&file != &old.file || offset < old.begin || offset >= old.end) &&
             !patch.isReplaced(SyntaxNode{.file = &file, .begin = offset});
    });
  });
}

} // namespace

FixOffer splitStructs(const CheckContext& context, const MeasuredAccess& measured, const Record& record) {
  const SyntaxTree& tree = context.unit().source.syntax();
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  if (!function) return std::nullopt;
  const auto parameter = llvm::find_if(function->children, [&](const SyntaxNode* each) {
    return each->is(Syntax::Variable, measured.array.name);
  });
  const std::optional<Definition> old = findDefinition(record, tree);
  const std::string name = record.name + "Arrays";
  Audit audit(context);
  if (parameter == function->children.end() || spellsAnywhere(tree, name)) return std::nullopt;
  if (!audit.require(old.has_value(), "'" + record.name + "' is more than a list of plain fields"))
    return audit.refusal();
  const Family family = familyOf(**parameter, record, audit);
  if (!audit.holds()) return audit.refusal();

  Patch patch;
  Splitter(record, family, name, audit, patch).run();
  llvm::SetVector<const SyntaxNode*> functions;
  for (const SyntaxNode* variable : family.variables) {
    functions.insert(&rootOf(*variable));
    if (!variable->parent->isKernel) continue;
    Comparison& comparison = audit.compares(*variable->parent);
    for (const RecordField& field : record.fields)
      comparison.splitFields.push_back(
          {variable->name + "." + field.name, variable->name, field.offset, field.bytes, record.bytes});
  }
  for (const SyntaxNode* each : functions)
    patch.removeOrphans(*each);
  const std::string arrays = arraysFor(*old, record, name);
  if (isStillNamed(record, *old, patch) || !old->file.isMain)
    patch.replaceIn(old->file, old->end, old->end, "\n\n" + arrays);
  else
    patch.replaceIn(old->file, old->begin, old->end, arrays);
  FixOffer offer = audit.offer(patch, "keep an array for each field of '" + record.name + "'");
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
