#include "report/SourceLines.h"

namespace cudalint::report {
namespace {

std::vector<std::string> splitLines(llvm::StringRef text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")).str());
    text = text.substr(lines.back().size());
    if (!text.consume_front("\r\n")) text = text.substr(1);
  }
  return lines;
}

} // namespace

llvm::ArrayRef<std::string> SourceLines::linesOf(llvm::StringRef path) {
  const auto [file, isNew] = files_.try_emplace(path);
  if (isNew && reader_) file->second = splitLines(reader_(path).value_or(""));
  return file->second;
}

std::optional<llvm::StringRef> SourceLines::lineAt(const Position& position) {
  if (!position.isValid()) return std::nullopt;
  const llvm::ArrayRef<std::string> lines = linesOf(position.file);
  if (position.line > lines.size()) return std::nullopt;
  return lines[position.line - 1];
}

LineSpan firstLineSpan(const Range& range, llvm::StringRef line) {
  const auto offsetOf = [&](unsigned column) {
    return std::min<size_t>(std::max(column, 1U) - 1, line.size());
  };
  const size_t begin = offsetOf(range.begin.column);
  const size_t end = range.endLine > range.begin.line ? line.rtrim().size() : offsetOf(range.endColumn);
  return {begin, std::max(end, begin + 1)};
}

} // namespace cudalint::report
