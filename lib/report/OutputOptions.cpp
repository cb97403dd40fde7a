#include "report/OutputOptions.h"

#include <array>

namespace cudalint {

std::string displayPath(llvm::StringRef path, const OutputOptions& options) {
  for (const llvm::StringRef directory :
       std::array<llvm::StringRef, 2>{options.workingDirectory, options.resolvedDirectory}) {
    llvm::StringRef rest = path;
    if (!directory.empty() && rest.consume_front(directory.rtrim('/')) && rest.consume_front("/") &&
        !rest.empty())
      return rest.str();
  }
  return path.str();
}

std::string displayPosition(const Position& position, const OutputOptions& options) {
  std::string text = displayPath(position.file, options);
  if (position.isValid()) text += ":" + std::to_string(position.line) + ":" + std::to_string(position.column);
  return text;
}

} // namespace cudalint
