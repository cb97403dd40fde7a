#include "report/Wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint::report {

llvm::StringRef nameOf(Severity severity) {
  constexpr std::array<llvm::StringLiteral, 3> kNames{"advice", "warning", "error"};
  return kNames[static_cast<unsigned>(severity)];
}

llvm::StringRef nameOf(KernelStatus status) {
  constexpr std::array<llvm::StringLiteral, 3> kNames{"analyzed", "partial", "skipped"};
  return kNames[static_cast<unsigned>(status)];
}

std::string grouped(uint64_t value) { return llvm::formatv("{0:N}", value); }

std::string figure(double value) {
  constexpr double kTooLargeToSpell = 1e15;
  if (std::isnan(value) || value < 0 || value >= kTooLargeToSpell) return llvm::formatv("{0:e1}", value);
  if (value >= 100) return grouped(std::llround(value));
  const std::string digits = llvm::formatv(value >= 10 ? "{0:f1}" : "{0:f2}", value);
  return llvm::StringRef(digits).rtrim('0').rtrim('.').str();
}

std::string plural(llvm::StringRef noun) { return noun.str() + (noun.ends_with("s") ? "es" : "s"); }

std::string counted(uint64_t count, llvm::StringRef noun) {
  return grouped(count) + " " + (count == 1 ? noun.str() : plural(noun));
}

std::string percent(double share) { return std::to_string(std::lround(share * 100)) + "%"; }

std::string byteSize(uint64_t bytes) {
  constexpr double kKiB = 1024;
  return bytes < kKiB ? grouped(bytes) + " B" : figure(bytes / kKiB) + " KiB";
}

std::string onOneLine(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

bool isWordCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

std::string fullMessageOf(const Finding& finding) {
  std::string text = finding.message;
  for (const std::string& detail : finding.details)
    text += "\n" + detail;
  return finding.help.empty() ? text : text + "\nhelp: " + finding.help;
}

} // namespace cudalint::report
