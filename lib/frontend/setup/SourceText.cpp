#include "frontend/setup/SourceText.h"

#include "frontend/setup/LegacyEncoding.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <array>
#include <optional>

namespace cudalint {
namespace {

using namespace std::string_view_literals;

constexpr llvm::StringLiteral kByteOrderMark = "\xef\xbb\xbf";
/// What web pages, word processors and East Asian keyboards put for a space; last, two that have no width.
constexpr std::array<llvm::StringLiteral, 7> kOddSpaces{"\xc2\xa0",     "\xe2\x80\xaf", "\xe2\x80\x87",
                                                        "\xe2\x80\x89", "\xe3\x80\x80", "\xe2\x80\x8b",
                                                        kByteOrderMark};
constexpr size_t kSampleBytes = 4096;

std::string wideToUtf8(llvm::StringRef bytes, WideEncoding encoding) {
  const auto unitAt = [&](size_t at) -> uint32_t {
    if (at + encoding.unitBytes > bytes.size()) return 0;
    return encoding.unitBytes == 2 ? llvm::support::endian::read16(bytes.data() + at, encoding.order)
                                   : llvm::support::endian::read32(bytes.data() + at, encoding.order);
  };
  std::string text;
  for (size_t at = 0; at + encoding.unitBytes <= bytes.size(); at += encoding.unitBytes) {
    uint32_t point = unitAt(at);
    const uint32_t next = unitAt(at + encoding.unitBytes);
    if ((point & ~0x3ffU) == 0xd800 && (next & ~0x3ffU) == 0xdc00) {
      point = 0x10000 + ((point & 0x3ff) << 10) + (next & 0x3ff);
      at += encoding.unitBytes;
    }
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> encoded{};
    char* end = encoded.data();
    if (!llvm::ConvertCodePointToUTF8(point, end)) llvm::ConvertCodePointToUTF8(kReplacementCharacter, end);
    text.append(encoded.data(), end);
  }
  return text;
}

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

/// The text in a byte-sized encoding, without what stands before and after it.
std::string narrowed(llvm::StringRef bytes) {
  std::string converted;
  if (const auto encoding = wideEncodingOf(bytes)) {
    converted = wideToUtf8(bytes, *encoding);
    bytes = converted;
  }
  while (bytes.starts_with(kByteOrderMark))
    bytes = bytes.drop_front(kByteOrderMark.size());
  const llvm::StringRef beforeEnd = bytes.rtrim("\0\x1a\r\n"sv);
  const size_t terminator = bytes.find_first_of("\0\x1a"sv, beforeEnd.size());
  return withLineFeeds(bytes.take_front(terminator));
}

void appendWithPlainSpaces(llvm::StringRef code, std::string& out) {
  while (!code.empty()) {
    if (llvm::any_of(kOddSpaces, [&](llvm::StringRef space) { return code.consume_front(space); })) {
      out += ' ';
      continue;
    }
    out += code.front();
    code = code.drop_front();
  }
}

std::string withPlainSpaces(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);

  std::string result;
  const char* copied = text.data();
  clang::Token token;
  do {
    lexer.LexFromRawLexer(token);
    const char* end = lexer.getBufferLocation();
    const bool isQuoted = token.isLiteral() && token.isNot(clang::tok::numeric_constant);
    const char* verbatim = isQuoted || token.is(clang::tok::comment) ? end - token.getLength() : end;
    appendWithPlainSpaces(llvm::StringRef(copied, verbatim - copied), result);
    result.append(verbatim, end);
    copied = end;
  } while (token.isNot(clang::tok::eof));
  return result;
}

llvm::Expected<std::string> readWith(llvm::StringRef path, uint64_t mostBytes,
                                     std::string (*decode)(llvm::StringRef)) {
  llvm::Expected<std::string> bytes = readBytes(path, mostBytes);
  if (!bytes) return bytes;
  if (isBinary(*bytes)) return llvm::createStringError(path + ": is a binary file, not text");
  return decode(*bytes);
}

} // namespace

std::optional<WideEncoding> wideEncodingOf(llvm::StringRef bytes) {
  using enum llvm::endianness;
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return WideEncoding{4, little};
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return WideEncoding{4, big};
  if (bytes.starts_with("\xff\xfe")) return WideEncoding{2, little};
  if (bytes.starts_with("\xfe\xff")) return WideEncoding{2, big};

  // Without a mark, UTF-16 shows in the zero half of its ASCII characters.
  const llvm::StringRef sample = bytes.take_front(kSampleBytes);
  std::array<size_t, 2> zeros{};
  for (size_t at = 0; at < sample.size(); ++at)
    zeros[at % 2] += sample[at] == '\0';
  const auto dominates = [&](size_t half) {
    return zeros[half] > sample.size() / 16 && zeros[half] > 4 * zeros[1 - half];
  };
  if (dominates(1)) return WideEncoding{2, little};
  if (dominates(0)) return WideEncoding{2, big};
  return std::nullopt;
}

std::string decodeText(llvm::StringRef bytes) {
  std::string text = narrowed(bytes);
  if (llvm::json::isUTF8(text)) return text;
  return legacyToUtf8(text);
}

std::string decodeSource(llvm::StringRef bytes) {
  std::string text = decodeText(bytes);
  const auto occurs = [&](llvm::StringRef space) { return text.find(space) != std::string::npos; };
  if (llvm::none_of(kOddSpaces, occurs)) return text;
  return withPlainSpaces(text);
}

bool isBinary(llvm::StringRef bytes) {
  const std::string sample = narrowed(bytes.take_front(kSampleBytes));
  const size_t controls = llvm::count_if(sample, [](uint8_t byte) {
    return byte < ' ' && !llvm::StringRef("\t\n\v\f\x1b").contains(static_cast<char>(byte));
  });
  // Compilers pass over a stray control character, so a few do not condemn a file.
  return controls > 1 && controls > sample.size() / 32;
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

llvm::Expected<std::string> readText(llvm::StringRef path) {
  return readWith(path, kMostTextBytes, decodeText);
}

llvm::Expected<std::string> readSource(llvm::StringRef path) {
  return readWith(path, kMostSourceBytes, decodeSource);
}

} // namespace cudalint
