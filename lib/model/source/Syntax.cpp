#include "model/source/Syntax.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace cudalint {

bool SyntaxTree::isMacro(llvm::StringRef name) const {
  const auto found = definitions.find(name);
  return found != definitions.end() && std::ranges::any_of(found->second, &NameDefinition::isMacro);
}

llvm::ArrayRef<const NameDefinition*> SyntaxTree::definitionsBehind(llvm::StringRef name,
                                                                    bool onlyMacros) const {
  if (!definitions.contains(name)) return {};
  const auto [known, isNew] = definitionsBehind_[onlyMacros].try_emplace(name);
  if (!isNew) return known->second;
  llvm::SetVector<llvm::StringRef> names;
  names.insert(name);
  for (size_t next = 0; next < names.size(); ++next) {
    const auto found = definitions.find(names[next]);
    if (found == definitions.end()) continue;
    for (const NameDefinition& definition : found->second) {
      if (onlyMacros && !definition.isMacro) continue;
      known->second.push_back(&definition);
      names.insert_range(definition.tokens);
    }
  }
  return known->second;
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
