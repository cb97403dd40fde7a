#include "model/Syntax.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace cudalint {

SyntaxFile::SyntaxFile(std::string filePath, llvm::StringRef fileText)
    : path(std::move(filePath)), text(fileText), hash(llvm::xxh3_64bits(fileText)), lineStarts{0} {
  for (size_t at = text.find('\n'); at != llvm::StringRef::npos; at = text.find('\n', at + 1))
    lineStarts.push_back(at + 1);
}

Position SyntaxFile::positionAt(size_t offset) const {
  const auto next = std::ranges::upper_bound(lineStarts, offset);
  return {path, static_cast<unsigned>(next - lineStarts.begin()),
          static_cast<unsigned>(offset - *std::prev(next) + 1)};
}

size_t SyntaxFile::offsetOf(unsigned line, unsigned column) const {
  if (line == 0 || line > lineStarts.size() || column == 0) return text.size();
  return std::min(text.size(), lineStarts[line - 1] + column - 1);
}

void SyntaxTree::indexLines() {
  for (const SyntaxNode& node : nodes) {
    if (!node.file) continue;
    const unsigned last = node.file->positionAt(node.end).line;
    for (unsigned line = node.file->positionAt(node.begin).line; line <= last; ++line)
      nodesByLine_[{node.file, line}].push_back(&node);
  }
}

llvm::ArrayRef<const SyntaxNode*> SyntaxTree::nodesOnLineOf(const SyntaxFile& file, size_t offset) const {
  const auto found = nodesByLine_.find({&file, file.positionAt(offset).line});
  if (found == nodesByLine_.end()) return {};
  return found->second;
}

const SyntaxNode* SyntaxTree::nodeAt(const Position& point) const {
  const auto file = std::ranges::find(files, point.file, &SyntaxFile::path);
  if (file == files.end()) return nullptr;
  const size_t offset = file->offsetOf(point.line, point.column);
  const SyntaxNode* around = nullptr;
  for (const SyntaxNode* node : nodesOnLineOf(*file, offset)) {
    if (offset < node->begin || offset >= node->end) continue;
    if (node->anchor == offset) return node;
    around = node;
  }
  return around;
}

const SyntaxNode* SyntaxTree::nodeSpanning(const Range& range) const {
  const auto file = std::ranges::find(files, range.begin.file, &SyntaxFile::path);
  if (file == files.end()) return nullptr;
  const size_t begin = file->offsetOf(range.begin.line, range.begin.column);
  const size_t end = file->offsetOf(range.endLine, range.endColumn);
  for (const SyntaxNode* node : nodesOnLineOf(*file, begin))
    if (node->begin == begin && node->end == end) return node;
  return nodeAt(range.begin);
}

} // namespace cudalint
