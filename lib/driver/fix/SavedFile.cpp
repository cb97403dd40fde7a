// Decoding keeps lines, and within a line it keeps ASCII. So a column is found by matching the decoded line
// against the saved one, from whichever end gets there without meeting a character that decoding changed.
#include "driver/fix/SavedFile.h"

#include "driver/Discovery.h"
#include "frontend/parse/SourceRepairs.h"
#include "frontend/setup/SourceText.h"
#include "storage/AtomicFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

bool holds(const std::string& path, llvm::StringRef bytes) {
  const auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
  return buffer && (*buffer)->getBuffer() == bytes;
}

} // namespace

SavedFile::SavedFile(std::string bytes) : bytes_(std::move(bytes)) {
  std::string text = decodeSource(bytes_);
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    decodedLines_.push_back(line.str());
  repairSource(text);
  sourceHash_ = llvm::xxh3_64bits(text);
  readUnits();
  findLines();
}

void SavedFile::readUnits() {
  const std::optional<WideEncoding> wide = wideEncodingOf(bytes_);
  if (!wide) {
    units_ = bytes_;
    isUtf8_ = llvm::json::isUTF8(bytes_);
    return;
  }
  unitBytes_ = wide->unitBytes;
  isBigEndian_ = wide->order == llvm::endianness::big;
  for (size_t at = 0; at + unitBytes_ <= bytes_.size(); at += unitBytes_) {
    const llvm::StringRef unit = llvm::StringRef(bytes_).substr(at, unitBytes_);
    const char low = isBigEndian_ ? unit.back() : unit.front();
    units_ += llvm::isASCII(low) && unit == encoded({&low, 1}) ? low : '\xff';
  }
}

void SavedFile::findLines() {
  const llvm::StringRef units = units_;
  const llvm::StringRef mark = unitBytes_ == 1 ? "\xef\xbb\xbf" : "\xff";
  size_t begin = units.starts_with(mark) ? mark.size() : 0;
  for (size_t end = 0; (end = units.find_first_of("\r\n", begin)) != llvm::StringRef::npos;) {
    lines_.push_back({begin, end});
    const llvm::StringRef rest = units.substr(end);
    begin = end + (rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1);
  }
  lines_.push_back({begin, units.size()});
}

std::optional<size_t> SavedFile::unitAt(unsigned line, unsigned column) const {
  if (line == 0 || column == 0 || line > std::min(lines_.size(), decodedLines_.size())) return std::nullopt;
  const auto [begin, end] = lines_[line - 1];
  const llvm::StringRef saved = llvm::StringRef(units_).slice(begin, end);
  const llvm::StringRef decoded = decodedLines_[line - 1];
  if (saved.starts_with(decoded.take_front(column - 1))) return begin + column - 1;
  const llvm::StringRef rest = decoded.substr(column - 1);
  return saved.ends_with(rest) ? std::optional(end - rest.size()) : std::nullopt;
}

std::string SavedFile::lineEndNear(unsigned line) const {
  if (lines_.size() < 2) return "\n";
  const size_t index = std::min<size_t>(line, lines_.size() - 1) - 1;
  return units_.substr(lines_[index].end, lines_[index + 1].begin - lines_[index].end);
}

/// In a wide encoding, `text` is ASCII.
std::string SavedFile::encoded(llvm::StringRef text) const {
  std::string result(text.size() * unitBytes_, '\0');
  for (const auto [index, character] : llvm::enumerate(text))
    result[index * unitBytes_ + (isBigEndian_ ? unitBytes_ - 1 : 0)] = character;
  return result;
}

std::optional<SavedEdit> SavedFile::locate(const Edit& edit) const {
  const Range& range = edit.range;
  const std::optional<size_t> begin = unitAt(range.begin.line, range.begin.column);
  const std::optional<size_t> end = unitAt(range.endLine, range.endColumn);
  if (edit.sourceHash != sourceHash_ || !begin || !end || !(isUtf8_ || llvm::isASCII(edit.text)))
    return std::nullopt;
  return SavedEdit{*begin * unitBytes_, (*end - *begin) * unitBytes_,
                   llvm::join(llvm::to_vector(llvm::split(edit.text, '\n')), lineEndNear(range.begin.line))};
}

std::string SavedFile::apply(std::vector<SavedEdit> edits) const {
  std::ranges::stable_sort(edits, {}, &SavedEdit::offset);
  std::string result = bytes_;
  for (const SavedEdit& edit : llvm::reverse(edits))
    result.replace(edit.offset, edit.length, encoded(edit.text));
  return result;
}

std::string comparableText(llvm::StringRef bytes) {
  return wideEncodingOf(bytes) ? decodeText(bytes) : bytes.str();
}

llvm::Error replaceFile(const std::string& path, llvm::StringRef before, llvm::StringRef after) {
  llvm::Error error = saveFile(path, after, [&] {
    return holds(path, before) ? llvm::Error::success()
                               : llvm::createStringError("it changed while it was being linted");
  });
  if (!error) return error;
  return llvm::createStringError("cannot fix '" + shortPath(path) + "': " + llvm::toString(std::move(error)));
}

} // namespace cudalint
