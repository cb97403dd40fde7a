#include "report/OutputOptions.h"

namespace cudalint {

std::string displayPath(llvm::StringRef path, const OutputOptions& options) {
  llvm::StringRef rest = path;
  const bool isBelow = !options.workingDirectory.empty() &&
                       rest.consume_front(llvm::StringRef(options.workingDirectory).rtrim('/')) &&
                       rest.consume_front("/") && !rest.empty();
  return (isBelow ? rest : path).str();
}

std::string displayPosition(const Position& position, const OutputOptions& options) {
  std::string text = displayPath(position.file, options);
  if (position.isValid()) text += ":" + std::to_string(position.line) + ":" + std::to_string(position.column);
  return text;
}

} // namespace cudalint
