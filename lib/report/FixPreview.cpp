#include "report/FixPreview.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

/// The edits at the front that share lines.
llvm::ArrayRef<Edit> firstGroupOf(llvm::ArrayRef<Edit> edits) {
  size_t count = 1;
  while (count < edits.size() && edits[count].range.begin.file == edits.front().range.begin.file &&
         edits[count].range.begin.line == edits[count - 1].range.endLine)
    ++count;
  return edits.take_front(count);
}

std::string editedText(llvm::ArrayRef<Edit> group, llvm::ArrayRef<std::string> lines) {
  std::string text;
  size_t copied = 0;
  for (const Edit& edit : group) {
    text += llvm::StringRef(lines[edit.range.begin.line - 1]).slice(copied, edit.range.begin.column - 1);
    text += edit.text;
    copied = edit.range.endColumn - 1;
  }
  return text += llvm::StringRef(lines[group.back().range.endLine - 1]).substr(copied);
}

} // namespace

std::vector<FixedLine> previewOf(const Fix& fix, SourceLines& sources) {
  std::vector<FixedLine> preview;
  llvm::StringMap<int> addedLines;
  for (llvm::ArrayRef<Edit> rest = fix.edits; !rest.empty();) {
    const llvm::ArrayRef<Edit> group = firstGroupOf(rest);
    rest = rest.drop_front(group.size());
    const Position& first = group.front().range.begin;
    const unsigned last = group.back().range.endLine;
    const llvm::ArrayRef<std::string> lines = sources.linesOf(first.file);
    if (last > lines.size()) continue;

    const llvm::ArrayRef<std::string> old = lines.slice(first.line - 1, last - first.line + 1);
    const std::string text = editedText(group, lines);
    int& added = addedLines[first.file];
    unsigned number = first.line + added;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (!llvm::is_contained(old, line)) preview.push_back({{first.file, number, 1}, line.str()});
      ++number;
    }
    added = static_cast<int>(number - 1 - last);
  }
  return preview;
}

} // namespace cudalint::report
