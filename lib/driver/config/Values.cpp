#include "driver/config/Values.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::optional<unsigned> parsePositive(llvm::StringRef text) {
  unsigned number = 0;
  if (!llvm::to_integer(text.trim(), number, /*Base=*/10) || number == 0) return std::nullopt;
  return number;
}

std::optional<Dim3> parseSize(llvm::StringRef text) {
  Dim3 size;
  unsigned axis = 0;
  for (const llvm::StringRef part : llvm::split(text, ',')) {
    const std::optional<unsigned> extent = parsePositive(part);
    if (axis >= kAxes || !extent) return std::nullopt;
    size[axis++] = *extent;
  }
  return size;
}

std::vector<std::string> parseList(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(text, parts, ",\n");
  std::vector<std::string> items;
  for (const llvm::StringRef part : parts)
    if (!part.trim().empty()) items.push_back(part.trim().str());
  return items;
}

} // namespace cudalint
