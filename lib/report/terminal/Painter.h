#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace cudalint::report {

enum class Style : uint8_t { Plain, Bold, Faint, Red, Yellow, Green, Cyan, Blue };

/// Makes text safe for a terminal, and colours it if asked to.
class Painter {
public:
  explicit Painter(bool color) : color_(color) {}

  std::string operator()(Style style, llvm::StringRef text) const;

private:
  bool color_;
};

} // namespace cudalint::report
