// Such text carries no label, so the encoding is guessed. What matters is whether characters take one byte or
// two: the second byte of a GBK or Shift-JIS character may equal a backslash, and would then splice the next
// line into a comment. Accented Latin letters stand alone inside ASCII words; ideographs come in runs.
#include "frontend/setup/LegacyEncoding.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <array>
#include <cstdint>
#include <iconv.h>

namespace cudalint {
namespace {

enum class Encoding : uint8_t { Latin1, Gbk, ShiftJis };

bool isHigh(char byte) { return !llvm::isASCII(byte); }
bool isShiftJisKana(uint8_t byte) { return byte >= 0xa1 && byte <= 0xdf; }
bool startsWithPair(llvm::StringRef text) {
  return text.size() >= 2 && isHigh(text[0]) && static_cast<uint8_t>(text[1]) >= 0x40;
}

struct Votes {
  unsigned singleByte = 0;
  unsigned doubleByte = 0;
  /// Kana and the common kanji start below 0xa0; the common Chinese characters start above it.
  unsigned lowLeads = 0;
  unsigned highLeads = 0;

  void count(llvm::StringRef line) {
    for (size_t at = 0; at < line.size();)
      at = isHigh(line[at]) ? countRun(line, at) : at + 1;
  }

  size_t countRun(llvm::StringRef line, size_t begin) {
    size_t end = begin;
    for (; startsWithPair(line.substr(end)); end += 2)
      ++(static_cast<uint8_t>(line[end]) < 0xa0 ? lowLeads : highLeads);
    const size_t pairs = (end - begin) / 2;
    if (end < line.size() && isHigh(line[end])) {
      singleByte += pairs + 1;
      return end + 1;
    }
    const bool inWord = (begin > 0 && llvm::isAlpha(line[begin - 1])) || llvm::isAlpha(line[begin + 1]) ||
                        (end < line.size() && llvm::isAlpha(line[end]));
    (pairs == 1 && inWord ? singleByte : doubleByte) += pairs;
    return end;
  }

  Encoding winner() const {
    if (doubleByte <= singleByte) return Encoding::Latin1;
    return lowLeads > highLeads ? Encoding::ShiftJis : Encoding::Gbk;
  }
};

class Converter {
public:
  explicit Converter(Encoding encoding)
      : encoding_(encoding), descriptor_(iconv_open("UTF-8", iconvName(encoding))) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (isOpen()) iconv_close(descriptor_);
  }

  void appendLine(llvm::StringRef line, std::string& out) {
    while (!line.empty()) {
      const llvm::StringRef character = line.take_front(widthOfFirst(line));
      if (isHigh(character[0]))
        appendCharacter(character, out);
      else
        out += character;
      line = line.drop_front(character.size());
    }
  }

private:
  static const char* iconvName(Encoding encoding) {
    if (encoding == Encoding::Latin1) return "CP1252";
    return encoding == Encoding::Gbk ? "GBK" : "CP932";
  }

  bool isOpen() const { return reinterpret_cast<intptr_t>(descriptor_) != -1; }

  size_t widthOfFirst(llvm::StringRef text) const {
    if (encoding_ == Encoding::Latin1 || (encoding_ == Encoding::ShiftJis && isShiftJisKana(text[0])))
      return 1;
    return startsWithPair(text) ? 2 : 1;
  }

  void appendCharacter(llvm::StringRef character, std::string& out) {
    std::array<char, 8> converted{};
    char* source = const_cast<char*>(character.data());
    char* target = converted.data();
    size_t sourceLeft = character.size();
    size_t targetLeft = converted.size();
    if (!isOpen() ||
        iconv(descriptor_, &source, &sourceLeft, &target, &targetLeft) == static_cast<size_t>(-1)) {
      // Either stand-in is as long as the true character, so columns hold where iconv lacks the table.
      const unsigned standIn =
          character.size() == 1 ? static_cast<uint8_t>(character[0]) : kReplacementCharacter;
      llvm::ConvertCodePointToUTF8(standIn, target);
    }
    out.append(converted.data(), target);
  }

  Encoding encoding_;
  iconv_t descriptor_;
};

} // namespace

std::string legacyToUtf8(llvm::StringRef bytes) {
  llvm::SmallVector<llvm::StringRef> lines;
  bytes.split(lines, '\n');
  Votes votes;
  for (llvm::StringRef line : lines)
    if (!llvm::json::isUTF8(line)) votes.count(line);

  Converter converter(votes.winner());
  std::string text;
  const auto append = [&](llvm::StringRef line) {
    if (llvm::json::isUTF8(line))
      text += line;
    else
      converter.appendLine(line, text);
  };
  llvm::interleave(lines, append, [&] { text += '\n'; });
  return text;
}

} // namespace cudalint
