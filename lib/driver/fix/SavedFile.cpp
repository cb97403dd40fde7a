#include "driver/fix/SavedFile.h"

#include "driver/Discovery.h"
#include "frontend/parse/SourceRepairs.h"
#include "frontend/setup/SourceText.h"
#include "support/AtomicFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

bool holds(const std::string& path, llvm::StringRef bytes) {
  const auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
  return buffer && (*buffer)->getBuffer() == bytes;
}

bool isUtf16(llvm::StringRef bytes) { return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}); }

} // namespace

SavedFile::SavedFile(std::string bytes) : bytes_(std::move(bytes)), narrow_(narrowText(bytes_)) {
  std::string text = decodeSource(bytes_);
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    decodedLines_.push_back(line.str());
  repairSource(text);
  sourceHash_ = llvm::xxh3_64bits(text);
  findLines();
}

void SavedFile::findLines() {
  const llvm::StringRef text = narrow_;
  size_t begin = 0;
  for (size_t end = 0; (end = text.find_first_of("\r\n", begin)) != llvm::StringRef::npos;) {
    lines_.push_back({begin, end});
    const llvm::StringRef rest = text.substr(end);
    begin = end + (rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1);
  }
  lines_.push_back({begin, text.size()});
}

std::optional<size_t> SavedFile::offsetOf(unsigned line, unsigned column) const {
  if (line == 0 || column == 0 || line > lines_.size()) return std::nullopt;
  const size_t at = lines_[line - 1].begin + column - 1;
  if (at > lines_[line - 1].end) return std::nullopt;
  // From the end, which leaves a byte order mark out of account.
  const llvm::StringRef rest = llvm::StringRef(narrow_).substr(at);
  return bytes_.size() - (isUtf16(bytes_) ? encoded(rest).size() : rest.size());
}

std::string SavedFile::lineEndNear(unsigned line) const {
  if (lines_.size() < 2) return "\n";
  const size_t index = std::min<size_t>(line, lines_.size() - 1) - 1;
  return narrow_.substr(lines_[index].end, lines_[index + 1].begin - lines_[index].end);
}

std::string SavedFile::encoded(llvm::StringRef text) const {
  llvm::SmallVector<llvm::UTF16> units;
  if (!isUtf16(bytes_) || !llvm::convertUTF8ToUTF16String(text, units)) return text.str();
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::support::endian::write_array<llvm::UTF16>(
      stream, units, bytes_.starts_with('\xfe') ? llvm::endianness::big : llvm::endianness::little);
  return result;
}

std::optional<SavedEdit> SavedFile::locate(const Edit& edit) const {
  const Range& range = edit.range;
  const std::optional<size_t> begin = offsetOf(range.begin.line, range.begin.column);
  const std::optional<size_t> end = offsetOf(range.endLine, range.endColumn);
  if (edit.sourceHash != sourceHash_ || !begin || !end || !llvm::json::isUTF8(edit.text)) return std::nullopt;
  return SavedEdit{*begin, *end - *begin,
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
  return isUtf16(bytes) ? decodeSource(bytes) : bytes.str();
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
