#include "checks/fixes/support/Patch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

constexpr llvm::StringLiteral kBlanks = " \t";

size_t lineStartAt(llvm::StringRef text, size_t offset) { return text.take_front(offset).rfind('\n') + 1; }
size_t lineEndAt(llvm::StringRef text, size_t offset) {
  return std::min(text.find('\n', offset), text.size());
}

llvm::StringRef textBefore(const SyntaxNode& node) {
  return node.file->text.slice(lineStartAt(node.file->text, node.begin), node.begin);
}

bool startsLine(const SyntaxNode& node) { return textBefore(node).ltrim(kBlanks).empty(); }

bool endsLine(const SyntaxNode& statement) {
  const llvm::StringRef text = statement.file->text;
  const llvm::StringRef rest =
      text.slice(endOfStatement(statement), lineEndAt(text, endOfStatement(statement))).trim();
  return rest.empty() || (rest.starts_with("//") && !rest.ends_with("\\"));
}

/// The start of its line, or of the pragmas and comments above that belong to it.
size_t startOfPreamble(const SyntaxNode& statement) {
  const llvm::StringRef text = statement.file->text;
  size_t start = lineStartAt(text, statement.begin);
  while (start > 0) {
    const size_t previous = lineStartAt(text, start - 1);
    llvm::StringRef line = text.slice(previous, start).ltrim();
    const bool isComment = line.starts_with("//");
    const bool isPragma = line.consume_front("#") && line.ltrim().starts_with("pragma");
    if (!(isComment || isPragma) || line.contains("*/")) break;
    start = previous;
  }
  return start;
}

/// Whether every build has it as a statement by itself: no other branch, macro or pragma governs or continues
/// it, so that code beside it is not drawn in.
bool standsAlone(const SyntaxNode& statement) {
  const SyntaxFile& file = *statement.file;
  const size_t end = endOfStatement(statement);
  const llvm::StringRef before = file.tokenBefore(statement.begin);
  const size_t gapBegin = file.offsetOf(before) + before.size();
  const size_t gapEnd = file.offsetOf(file.tokenFrom(end));
  const auto interferes = [&](const BuildBranch& branch) {
    const bool isAround = branch.contains(statement.begin) && branch.contains(end - 1);
    const bool isNear = branch.groupBegin < gapEnd && branch.groupEnd >= file.offsetOf(before);
    const bool isRival = branch.groupBegin < statement.begin && branch.groupEnd >= end;
    return isNear && !isAround && !isRival && !(branch.isWhole && statement.parent->is(Syntax::Block));
  };
  const bool isInBlock = statement.parent->is(Syntax::Block);
  const auto endsThere = [&](const SyntaxNode* sibling) {
    return sibling->end == gapBegin && !variationOf(*sibling);
  };
  const bool followsStatement = isInBlock ? llvm::is_contained({";", "{", "}"}, before) ||
                                                llvm::any_of(statement.parent->children, endsThere)
                                          : llvm::is_contained({")", "else", "do"}, before);
  const llvm::StringRef first = file.tokenFrom(statement.begin);
  const bool isLabelled = first == "case" || file.tokenFrom(statement.begin + 1) == ":";
  const bool isVaryingMacro = static_cast<bool>(variationOf(file, statement.begin, statement.begin + 1));
  const size_t start = startsLine(statement) ? startOfPreamble(statement) : statement.begin;
  return followsStatement && !isLabelled && !(isVaryingMacro && file.tree->isMacro(first)) &&
         start >= gapBegin && llvm::is_contained({';', '}', ')'}, file.text[end - 1]) &&
         !file.text.slice(gapBegin, start).contains("pragma") && llvm::none_of(file.branches, interferes);
}

/// The indentation of the function's first statement, beyond that of the function.
llvm::StringRef levelIn(const SyntaxNode& function) {
  const SyntaxNode& body = *function.children.back();
  llvm::StringRef level =
      !body.children.empty() && body[0].file && function.file ? indentationOf(body[0]) : "";
  if (!level.empty()) level.consume_front(indentationOf(function));
  return level.empty() ? "  " : level;
}

/// Directives stay at the margin.
std::string indented(llvm::StringRef lines, const SyntaxNode& statement) {
  std::string text;
  for (llvm::StringRef line : llvm::split(lines, '\n')) {
    if (line.ltrim().empty()) line = "";
    if (!line.starts_with("#") && !line.empty()) text += indentationOf(statement);
    while (line.consume_front("\t"))
      text += levelIn(rootOf(statement));
    text += (line + "\n").str();
  }
  return text;
}

std::string entangledAt(const SyntaxNode& statement) {
  return "an #if, a macro or a pragma ties the statement at " + statement.file->placeName(statement.begin) +
         " to its neighbours";
}

std::pair<unsigned, unsigned> startOf(const Edit& edit) {
  return {edit.range.begin.line, edit.range.begin.column};
}
std::pair<unsigned, unsigned> endOf(const Edit& edit) { return {edit.range.endLine, edit.range.endColumn}; }

} // namespace

llvm::StringRef indentationOf(const SyntaxNode& node) {
  return textBefore(node).take_while([](char each) { return kBlanks.contains(each); });
}

size_t endOfStatement(const SyntaxNode& statement) {
  const llvm::StringRef next = statement.file->tokenFrom(statement.end);
  return next == ";" && !statement.text().ends_with(";") ? statement.file->offsetOf(next) + 1 : statement.end;
}

std::string nested(llvm::StringRef lines) {
  std::vector<std::string> deeper;
  for (const llvm::StringRef line : llvm::split(lines, '\n'))
    deeper.push_back((line.starts_with("#") ? "" : "\t") + line.str());
  return llvm::join(deeper, "\n");
}

void Patch::requireWritten(bool isWritten) {
  if (!isWritten) obstacle_ = "it would have to change a macro";
}

void Patch::replaceBetween(const SyntaxNode& node, size_t begin, size_t end, const llvm::Twine& text) {
  // A macro that expands an argument twice may use it for two things.
  requireWritten(node.isWritten && (!node.isRepeated || node.parent->isRepeated || node.is(Syntax::Call)));
  if (obstacle_.empty()) replaceIn(*node.file, begin, end, text);
}

void Patch::replaceIn(const SyntaxFile& file, size_t begin, size_t end, const llvm::Twine& text) {
  const Position last = file.positionAt(end);
  Edit edit{{file.positionAt(begin), last.line, last.column}, text.str(), file.hash};
  if (edit.text != file.text.slice(begin, end) && !llvm::is_contained(edits_, edit))
    edits_.push_back(std::move(edit));
}

void Patch::replace(const SyntaxNode& node, const llvm::Twine& text) {
  replaceBetween(node, node.begin, node.end, text);
}

void Patch::rename(const SyntaxNode& node, const llvm::Twine& name) {
  requireWritten(node.isAnchorWritten);
  replaceBetween(node, node.anchor, node.anchor + node.name.size(), name);
}

void Patch::wrap(const SyntaxNode& node, const llvm::Twine& before, const llvm::Twine& after) {
  replaceBetween(node, node.begin, node.begin, before);
  replaceBetween(node, node.end, node.end, after);
}

void Patch::addBefore(const SyntaxNode& statement, llvm::StringRef lines) {
  const std::string text = indented(lines, statement);
  const size_t at = startsLine(statement) ? startOfPreamble(statement) : statement.begin;
  if (startsLine(statement))
    replaceBetween(statement, at, at, text);
  else
    replaceBetween(statement, at, at,
                   lines.contains('\n') || lines.contains("//") ? "\n" + text + indentationOf(statement)
                                                                : lines + " ");
}

void Patch::addAfter(const SyntaxNode& statement, llvm::StringRef lines) {
  const std::string text = indented(lines, statement);
  const size_t end = endOfStatement(statement);
  const size_t lineEnd = lineEndAt(statement.file->text, end);
  if (endsLine(statement))
    replaceBetween(statement, lineEnd, lineEnd, "\n" + llvm::StringRef(text).drop_back());
  else
    replaceBetween(statement, end, end, lines.contains('\n') ? "\n" + text : " " + lines);
}

void Patch::surround(const SyntaxNode& statement, llvm::StringRef before, llvm::StringRef after) {
  requireWritten(statement.isWritten && statement.parent && statement.parent->isAnchorWritten);
  if (!obstacle_.empty()) return;
  const bool needsBraces = !statement.parent->is(Syntax::Block);
  if (!standsAlone(statement)) obstacle_ = entangledAt(statement);
  const bool closesOnOwnLine = startsLine(statement) && endsLine(statement);
  if (needsBraces) {
    const llvm::StringRef head = statement.file->tokenBefore(statement.begin);
    const size_t brace = statement.file->offsetOf(head) + head.size();
    if (statement.file->branchAt(brace) != statement.file->branchAt(statement.begin))
      obstacle_ = entangledAt(statement);
    replaceBetween(statement, brace, brace, " {");
  }
  if (!before.empty()) addBefore(statement, before);
  std::string closing = after.str();
  if (needsBraces && !closesOnOwnLine) closing += closing.empty() || after.contains('\n') ? "\n}" : " }";
  if (!closing.empty()) addAfter(statement, llvm::StringRef(closing).ltrim());
  if (needsBraces && closesOnOwnLine) {
    const size_t end = lineEndAt(statement.file->text, endOfStatement(statement));
    replaceBetween(statement, end, end, "\n" + indentationOf(*statement.parent) + "}");
  }
}

void Patch::replaceStatements(const SyntaxNode& first, const SyntaxNode& last, llvm::StringRef lines) {
  requireWritten(first.isWritten && last.isWritten && first.parent->isAnchorWritten);
  if (!obstacle_.empty()) return;
  const SyntaxFile& file = *first.file;
  const size_t end = endOfStatement(last);
  const bool needsBraces = !first.parent->is(Syntax::Block);
  const size_t begin = needsBraces ? file.text.take_front(first.begin).rtrim().size() : first.begin;
  const llvm::StringRef head = file.tokenBefore(first.begin);
  if (!standsAlone(first) || !standsAlone(last) || file.branchAt(begin) != file.branchAt(last.begin) ||
      file.text.slice(begin, end).contains("\\\n") ||
      (needsBraces && file.offsetOf(head) + head.size() != begin))
    obstacle_ = entangledAt(first);
  replaceBetween(first, begin, end,
                 needsBraces ? " {\n" + indented(nested(lines), *first.parent) +
                                   indentationOf(*first.parent).str() + "}"
                             : llvm::StringRef(indented(lines, first)).trim().str());
}

bool Patch::isReplaced(const SyntaxNode& node) const {
  if (!node.file) return false;
  const Position place = node.file->positionAt(node.begin);
  return llvm::any_of(edits_, [&](const Edit& edit) { return edit.range.contains(place); });
}

void Patch::removeOrphans(const SyntaxNode& function) {
  const auto isAlone = [](const SyntaxNode& node) {
    return node.is(Syntax::Declaration) && node.children.size() == 1 && node.isWritten && startsLine(node) &&
           node.parent->is(Syntax::Block);
  };
  const Nodes declarations = findAll(function, isAlone);
  for (const SyntaxNode* declaration : llvm::reverse(declarations)) {
    const SyntaxNode& variable = (*declaration)[0];
    const auto isGone = [&](const SyntaxNode* use) { return isReplaced(*use); };
    const auto namesIt = [&](const Edit& edit) {
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(edit.text, words, " \t\n()[]+-*/<>=;,&|");
      return llvm::is_contained(words, variable.name);
    };
    if (variable.uses.empty() || isReplaced(*declaration) || !llvm::all_of(variable.uses, isGone) ||
        llvm::any_of(edits_, namesIt))
      continue;
    const llvm::StringRef text = declaration->file->text;
    const size_t lineEnd = lineEndAt(text, declaration->end);
    const llvm::StringRef rest = text.slice(declaration->end, lineEnd).trim();
    if (rest.empty() || rest.starts_with("//"))
      replaceBetween(*declaration, lineStartAt(text, declaration->begin), lineEnd + 1, "");
  }
}

std::optional<std::vector<Edit>> Patch::edits() const {
  std::vector<Edit> sorted = edits_;
  std::ranges::stable_sort(sorted, {}, &Edit::range);
  const auto overlaps = [](const Edit& a, const Edit& b) {
    return a.range.begin.file == b.range.begin.file && startOf(b) < endOf(a);
  };
  if (!obstacle_.empty() || sorted.empty() || std::ranges::adjacent_find(sorted, overlaps) != sorted.end())
    return std::nullopt;
  return sorted;
}

} // namespace cudalint
