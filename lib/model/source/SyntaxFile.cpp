#include "model/source/SyntaxFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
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

std::string SyntaxFile::placeName(size_t offset) const {
  return llvm::sys::path::filename(path).str() + ":" + std::to_string(positionAt(offset).line);
}

llvm::ArrayRef<llvm::StringRef> SyntaxFile::tokensIn(size_t begin, size_t end) const {
  const auto countBefore = [&](size_t offset) -> size_t {
    return llvm::partition_point(tokens, [&](llvm::StringRef token) { return offsetOf(token) < offset; }) -
           tokens.begin();
  };
  return llvm::ArrayRef(tokens).take_front(countBefore(std::max(begin, end))).drop_front(countBefore(begin));
}

llvm::StringRef SyntaxFile::tokenBefore(size_t offset) const {
  const llvm::ArrayRef<llvm::StringRef> before = tokensIn(0, offset);
  return before.empty() ? text.take_front(0) : before.back();
}

llvm::StringRef SyntaxFile::tokenFrom(size_t offset) const {
  const llvm::ArrayRef<llvm::StringRef> rest = tokensIn(offset, text.size());
  return rest.empty() ? text.take_back(0) : rest.front();
}

const BuildBranch* SyntaxFile::branchAt(size_t offset) const {
  const auto next = std::ranges::upper_bound(branches, offset, {}, &BuildBranch::begin);
  const BuildBranch* branch = next == branches.begin() ? nullptr : &*std::prev(next);
  while (branch && !branch->contains(offset))
    branch = branch->parent;
  return branch;
}

bool NameDefinition::isOptionalAt(const SyntaxFile& otherFile, size_t otherOffset) const {
  if (!file) return true;
  const BuildBranch* branch = file->branchAt(offset);
  return file == &otherFile ? branch && !branch->contains(otherOffset) : branch || file->isOptional;
}

bool isNameToken(llvm::StringRef token) {
  return !token.empty() && (llvm::isAlpha(token.front()) || token.front() == '_') && !token.ends_with("\"");
}

bool isAssignmentToken(llvm::StringRef token) {
  return token.ends_with("=") && !llvm::is_contained({"==", "!=", "<=", ">="}, token);
}

size_t closingBracket(llvm::ArrayRef<llvm::StringRef> tokens, size_t open) {
  int depth = 0;
  for (size_t index = open; index < tokens.size(); ++index) {
    if (llvm::is_contained({"(", "[", "{"}, tokens[index])) ++depth;
    if (llvm::is_contained({")", "]", "}"}, tokens[index]) && --depth == 0) return index;
  }
  return tokens.size();
}

} // namespace cudalint
