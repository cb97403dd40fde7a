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

llvm::StringRef indentationOf(const SyntaxNode& node) {
  return textBefore(node).take_while([](char each) { return kBlanks.contains(each); });
}

/// Past its semicolon.
size_t endOfStatement(const SyntaxNode& statement) {
  const llvm::StringRef text = statement.file->text;
  const size_t next = text.find_first_not_of(" \t\n", statement.end);
  return text.substr(next).starts_with(";") && !statement.text().ends_with(";") ? next + 1 : statement.end;
}

/// The start of its line, or of the pragmas and comments above that belong to it.
size_t startOfPreamble(const SyntaxNode& statement) {
  const llvm::StringRef text = statement.file->text;
  size_t start = lineStartAt(text, statement.begin);
  while (start > 0) {
    const size_t previous = lineStartAt(text, start - 1);
    llvm::StringRef line = text.slice(previous, start).ltrim();
    const bool isComment = line.starts_with("//") && !line.contains("*/");
    if (!isComment && !(line.consume_front("#") && line.ltrim().starts_with("pragma"))) break;
    start = previous;
  }
  return start;
}

/// Directives stay at the margin.
std::string indented(llvm::StringRef lines, llvm::StringRef indentation) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(lines, '\n'))
    text += ((line.starts_with("#") ? "" : indentation) + line + "\n").str();
  return text;
}

std::pair<unsigned, unsigned> startOf(const Edit& edit) {
  return {edit.range.begin.line, edit.range.begin.column};
}
std::pair<unsigned, unsigned> endOf(const Edit& edit) { return {edit.range.endLine, edit.range.endColumn}; }

} // namespace

void Patch::replaceBetween(const SyntaxNode& node, size_t begin, size_t end, const llvm::Twine& text) {
  if (!node.isWritten) {
    isVoid_ = true;
    return;
  }
  const Position last = node.file->positionAt(end);
  Edit edit{{node.file->positionAt(begin), last.line, last.column}, text.str(), node.file->hash};
  if (edit.text != node.file->text.slice(begin, end) && !llvm::is_contained(edits_, edit))
    edits_.push_back(std::move(edit));
}

void Patch::replace(const SyntaxNode& node, const llvm::Twine& text) {
  replaceBetween(node, node.begin, node.end, text);
}

void Patch::rename(const SyntaxNode& node, const llvm::Twine& name) {
  isVoid_ |= !node.isAnchorWritten;
  replaceBetween(node, node.anchor, node.anchor + node.name.size(), name);
}

void Patch::wrap(const SyntaxNode& node, const llvm::Twine& before, const llvm::Twine& after) {
  replaceBetween(node, node.begin, node.begin, before);
  replaceBetween(node, node.end, node.end, after);
}

void Patch::addBefore(const SyntaxNode& statement, llvm::StringRef lines) {
  const std::string text = indented(lines, indentationOf(statement));
  const size_t at = startsLine(statement) ? startOfPreamble(statement) : statement.begin;
  if (startsLine(statement))
    replaceBetween(statement, at, at, text);
  else
    replaceBetween(statement, at, at,
                   lines.contains('\n') ? "\n" + text + indentationOf(statement) : lines + " ");
}

void Patch::addAfter(const SyntaxNode& statement, llvm::StringRef lines) {
  const std::string text = indented(lines, indentationOf(statement));
  const size_t end = endOfStatement(statement);
  const size_t lineEnd = lineEndAt(statement.file->text, end);
  const llvm::StringRef rest = statement.file->text.slice(end, lineEnd).trim();
  if (rest.empty() || (rest.starts_with("//") && !rest.ends_with("\\")))
    replaceBetween(statement, lineEnd, lineEnd, "\n" + llvm::StringRef(text).drop_back());
  else
    replaceBetween(statement, end, end, lines.contains('\n') ? "\n" + text : " " + lines);
}

void Patch::surround(const SyntaxNode& statement, llvm::StringRef before, llvm::StringRef after) {
  isVoid_ |= !statement.isWritten || !statement.parent || !statement.parent->isAnchorWritten;
  if (isVoid_) return;
  const bool needsBraces = !statement.parent->is(Syntax::Block);
  if (needsBraces) {
    const size_t start = startsLine(statement) ? startOfPreamble(statement) : statement.begin;
    const llvm::StringRef head = statement.file->text.take_front(start).rtrim();
    isVoid_ |= head.substr(lineStartAt(head, head.size())).find_first_of("/#") != llvm::StringRef::npos;
    replaceBetween(statement, head.size(), head.size(), " {");
  }
  if (!before.empty()) addBefore(statement, before);
  std::string closing = after.str();
  if (needsBraces && !startsLine(statement))
    closing += closing.empty() || after.contains('\n') ? "\n}" : " }";
  if (!closing.empty()) addAfter(statement, llvm::StringRef(closing).ltrim());
  if (needsBraces && startsLine(statement)) {
    const size_t end = lineEndAt(statement.file->text, endOfStatement(statement));
    replaceBetween(statement, end, end, "\n" + indentationOf(*statement.parent) + "}");
  }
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
    if (variable.uses.empty() || !llvm::all_of(variable.uses, isGone) || llvm::any_of(edits_, namesIt))
      continue;
    const llvm::StringRef text = declaration->file->text;
    const size_t lineEnd = lineEndAt(text, declaration->end);
    const llvm::StringRef rest = text.slice(declaration->end, lineEnd).trim();
    if (rest.empty() || rest.starts_with("//"))
      replaceBetween(*declaration, lineStartAt(text, declaration->begin), lineEnd + 1, "");
  }
}

std::optional<Fix> Patch::unsafeFix(const llvm::Twine& title) const {
  Fix fix{.title = title.str(), .edits = edits_};
  std::ranges::stable_sort(fix.edits, {}, &Edit::range);
  const auto overlaps = [](const Edit& a, const Edit& b) {
    return a.range.begin.file == b.range.begin.file && startOf(b) < endOf(a);
  };
  if (isVoid_ || edits_.empty() || std::ranges::adjacent_find(fix.edits, overlaps) != fix.edits.end())
    return std::nullopt;
  return fix;
}

std::optional<Fix> Patch::safeFix(const llvm::Twine& title) const {
  std::optional<Fix> fix = unsafeFix(title);
  if (fix) fix->isSafe = true;
  return fix;
}

} // namespace cudalint
