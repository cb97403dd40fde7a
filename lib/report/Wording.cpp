#include "report/Wording.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint::report {

llvm::StringRef nameOf(Severity severity) {
  constexpr std::array<llvm::StringLiteral, 3> kNames{"advice", "warning", "error"};
  return kNames[static_cast<unsigned>(severity)];
}

std::string grouped(uint64_t value) { return llvm::formatv("{0:N}", value); }

std::string figure(double value) {
  constexpr double kTooLargeToSpell = 1e15;
  if (!(value >= 0 && value < kTooLargeToSpell)) return llvm::formatv("{0:e1}", value);
  if (value >= 100) return grouped(std::llround(value));
  const std::string digits = llvm::formatv(value >= 10 ? "{0:f1}" : "{0:f2}", value);
  return llvm::StringRef(digits).rtrim('0').rtrim('.').str();
}

std::string counted(uint64_t count, llvm::StringRef noun) {
  return grouped(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string byteSize(uint64_t bytes) {
  constexpr double kKiB = 1024;
  return bytes < kKiB ? grouped(bytes) + " B" : figure(bytes / kKiB) + " KiB";
}

} // namespace cudalint::report
