#include "frontend/setup/SourceText.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalint {
namespace {

constexpr size_t kSampleBytes = 4096;

llvm::ArrayRef<char> charactersOf(llvm::StringRef bytes) { return {bytes.data(), bytes.size()}; }

std::string withLineFeeds(llvm::StringRef text) {
  std::string result;
  result.reserve(text.size());
  for (size_t at = text.find('\r'); at != llvm::StringRef::npos; at = text.find('\r')) {
    result += text.take_front(at);
    text = text.drop_front(at + 1);
    // CR CR LF is what converting to CRLF twice leaves of one line end.
    if (!text.starts_with("\n") && !text.starts_with("\r\n")) result += '\n';
  }
  return result += text;
}

/// Compilers pass over a stray control character, so a few do not condemn a file.
bool isBinary(llvm::StringRef text) {
  const llvm::StringRef sample = text.take_front(kSampleBytes);
  const size_t controls = llvm::count_if(sample, [](uint8_t byte) {
    return byte < ' ' && !llvm::StringRef("\t\n\v\f\x1b").contains(static_cast<char>(byte));
  });
  return controls > 1 && controls > sample.size() / 32;
}

llvm::Expected<std::string> readUpTo(llvm::StringRef path, uint64_t mostBytes) {
  llvm::Expected<std::string> bytes = readBytes(path, mostBytes);
  return bytes ? decodeFile(path, *bytes) : bytes.takeError();
}

} // namespace

std::string narrowText(llvm::StringRef bytes) {
  std::string text;
  if (llvm::hasUTF16ByteOrderMark(charactersOf(bytes)) &&
      llvm::convertUTF16ToUTF8String(charactersOf(bytes), text))
    return text;
  bytes.consume_front("\xef\xbb\xbf");
  return bytes.str();
}

std::string decodeSource(llvm::StringRef bytes) { return withLineFeeds(narrowText(bytes)); }

llvm::Expected<std::string> decodeFile(llvm::StringRef path, llvm::StringRef bytes) {
  std::string text = decodeSource(bytes);
  if (llvm::hasUTF16ByteOrderMark(charactersOf(text)))
    return llvm::createStringError(path + ": starts as UTF-16, but is cut short or damaged");
  if (isBinary(text))
    return llvm::createStringError(
        path +
        ": is a binary file, or text in UTF-32 or in UTF-16 without a byte order mark; save it as UTF-8");
  return text;
}

llvm::Expected<std::string> readBytes(llvm::StringRef path, uint64_t mostBytes) {
  const auto failure = [&](const llvm::Twine& cause) {
    return llvm::createStringError(path + ": cannot be read: " + cause);
  };
  llvm::sys::fs::file_status status;
  if (const std::error_code error = llvm::sys::fs::status(path, status)) return failure(error.message());
  // Opening a pipe blocks, and a device may never end.
  if (!llvm::sys::fs::is_regular_file(status)) return failure("it is not a regular file");
  if (status.getSize() > mostBytes)
    return failure("it is larger than the limit of " + llvm::Twine(mostBytes >> 20) + " MiB");
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                                  /*IsVolatile=*/true);
  if (!buffer) return failure(buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<std::string> readText(llvm::StringRef path) { return readUpTo(path, kMostTextBytes); }

llvm::Expected<std::string> readSource(llvm::StringRef path) { return readUpTo(path, kMostSourceBytes); }

} // namespace cudalint
