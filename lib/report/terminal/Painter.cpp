#include "report/terminal/Painter.h"

#include "report/Printable.h"

#include <array>

namespace cudalint::report {

std::string Painter::operator()(Style style, llvm::StringRef text) const {
  constexpr std::array kCodes{"0", "1", "2", "1;31", "1;33", "1;32", "1;36", "1;34"};
  if (!color_ || style == Style::Plain || text.empty()) return printable(text);
  return std::string("\033[") + kCodes[static_cast<unsigned>(style)] + "m" + printable(text) + "\033[0m";
}

} // namespace cudalint::report
